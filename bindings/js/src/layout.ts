/** Reading and writing the header's structs in WebAssembly memory. */

type Scalar = "Uint32" | "Int32" | "Float32" | "BigUint64";
type Field = readonly [offset: number, kind: Scalar | Layout<Record<string, unknown>>];

/** Where each field of a C struct lies. */
export interface Layout<Struct> {
  readonly size: number;
  readonly fields: { readonly [Name in keyof Struct]: Field };
}

export function readStruct<Struct>(view: DataView, layout: Layout<Struct>, at: number): Struct {
  const struct = {} as Record<keyof Struct, unknown>;
  for (const name in layout.fields) {
    const [offset, kind] = layout.fields[name];
    if (typeof kind !== "string") struct[name] = readStruct(view, kind, at + offset);
    else struct[name] = view[`get${kind}`](at + offset, true);
  }
  return struct as Struct;
}

export function writeStruct<Struct>(
  view: DataView,
  layout: Layout<Struct>,
  at: number,
  struct: Struct,
): void {
  for (const name in layout.fields) {
    const [[offset, kind], value] = [layout.fields[name], struct[name]];
    if (typeof kind !== "string") writeStruct<unknown>(view, kind, at + offset, value);
    else if (kind === "BigUint64") view.setBigUint64(at + offset, value as bigint, true);
    else view[`set${kind}`](at + offset, value as number, true);
  }
}
