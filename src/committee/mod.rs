//! The paper's mathematics, as functions of vote bits. Nothing here knows a hypothesis class.

pub(crate) mod census;
pub(crate) mod estimate;
mod own;
pub(crate) mod resample;
pub(crate) mod select;
pub(crate) mod stop;
pub(crate) mod votes;

#[cfg(test)]
mod tests;
