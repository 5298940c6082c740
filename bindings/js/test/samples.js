import { readFileSync } from "node:fs";

/** The code blocks of one language in a Markdown file of the repository. */
export function samples(path, language) {
  const text = readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
  const blocks = text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms"));
  return Array.from(blocks, ([, code]) => code);
}
