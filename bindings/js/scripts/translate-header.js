// Prints the constants, structs and functions of the C header as TypeScript, for wasm32.
//
//     node translate-header.js include/dbal.h VERSION
import { readFileSync } from "node:fs";

const [path, version] = process.argv.slice(2);
const header = readFileSync(path, "utf8");

// Each C scalar's name in DataView, and its bytes. Its alignment is its size.
const SCALARS = {
  uint32_t: ["Uint32", 4],
  size_t: ["Uint32", 4],
  pointer: ["Uint32", 4],
  int32_t: ["Int32", 4],
  ptrdiff_t: ["Int32", 4],
  dbal_result: ["Int32", 4],
  float: ["Float32", 4],
  uint64_t: ["BigUint64", 8],
};
const COMMENT = String.raw`(/\*\*(?:(?!\*/)[^])*\*/)\s*`;

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const typeName = (name) => camelCase(name.replace(/^(struct )?dbal/, ""));
const roundUp = (bytes, step) => Math.ceil(bytes / step) * step;
const find = (pattern, text = header) =>
  [...text.matchAll(new RegExp(pattern, "gm"))].filter(([all]) => !/dbal_paper/i.test(all));

/** Splits a declaration such as `const float *data` into its type and its name. */
function declared(text) {
  const [, type, name] = /^(.*?)(\w+)$/s.exec(text.trim());
  return [type.includes("*") || type.includes("_fn") ? "pointer" : type.trim(), camelCase(name)];
}

function constants() {
  // A name that ends in an underscore is private to the header's macros.
  const defines = find(String.raw`^#define DBAL_(\w+)(?<!_) (-?\d+)$`);
  const family = (prefix) => {
    const members = defines.filter(([, name]) => name.startsWith(`${prefix}_`));
    const key = (name) => camelCase(name.slice(prefix.length + 1).toLowerCase());
    const table = Object.fromEntries(members.map(([, name, value]) => [key(name), Number(value)]));
    return `export const ${prefix} = ${JSON.stringify(table)};`;
  };
  return [
    ...defines.map(([, name, value]) => `export const ${name} = ${value};`),
    ...["NOISE", "FORMAT", "SAVE", "ERROR"].map(family),
  ];
}

function structs() {
  const known = {};
  for (const [type, [kind, size]] of Object.entries(SCALARS)) {
    const script = kind.startsWith("Big") ? "bigint" : "number";
    known[type] = { size, alignment: size, script, layout: `"${kind}"` };
  }
  const pattern = String.raw`${COMMENT}typedef (struct \w+) \{([^]*?)^\} \w+;`;
  return find(pattern).map(([, comment, struct, body]) => {
    const [name, members, fields] = [typeName(struct), [], []];
    let [size, alignment] = [0, 1];
    for (const [, fieldComment, declaration] of find(`${COMMENT}([^;]+);`, body)) {
      const [type, field] = declared(declaration);
      if (!(type in known)) throw new Error(`${struct} has a field of the unknown type ${type}`);
      const offset = roundUp(size, known[type].alignment);
      members.push(`${fieldComment}\n${field}: ${known[type].script};`);
      fields.push(`${field}: [${offset}, ${known[type].layout}]`);
      [size, alignment] = [offset + known[type].size, Math.max(alignment, known[type].alignment)];
    }
    size = roundUp(size, alignment);
    known[struct] = { size, alignment, script: name, layout: name };
    return `${comment}\nexport interface ${name} {\n${members.join("\n")}\n}
export const ${name}: Layout<${name}> = { size: ${size}, fields: { ${fields.join(", ")} } };`;
  });
}

function functions() {
  const calls = find(String.raw`^(?!typedef)(\w[\w *]*?)(dbal_\w+)\(([^)]*)\);`);
  const signatures = calls.map(([, result, name, list]) => {
    const parameters = (list === "void" ? [] : list.split(",").map(declared)).map(
      ([type, parameter]) => `${parameter}: ${type === "uint64_t" ? "bigint" : "number"}`,
    );
    // A struct is returned through a hidden first parameter.
    return /^struct \w+ $/.test(result)
      ? `${name}: (${["result: number", ...parameters].join(", ")}) => void;`
      : `${name}: (${parameters.join(", ")}) => number;`;
  });
  return `export interface Functions {\n${signatures.join("\n")}\n}`;
}

console.log(`// Generated from dbal.h; do not edit.
import type { Layout } from "../layout.js";
/** The library's version. */
export const version: string = "${version}";
${[...constants(), ...structs(), functions()].join("\n")}`);
