//! A status in one line, for people.

use core::fmt;

use super::Status;

/// Unlike the state alone, this never lets a poor fit pass for a success.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} labels ({})", self.labels, self.state)?;
        if self.poor_fit {
            f.write_str("; poor fit: the labels contradict the model, so do not trust it")?;
        }
        Ok(())
    }
}
