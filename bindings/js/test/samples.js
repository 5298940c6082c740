import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = process.env.DBAL_PAGES ?? fileURLToPath(new URL("../../..", import.meta.url));

/** The code blocks of one language in a Markdown file of the repository, or of DBAL_PAGES. */
export function samples(path, language) {
  const text = readFileSync(join(root, path), "utf8");
  const blocks = text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms"));
  return Array.from(blocks, ([, code]) => code);
}
