/** Finding and making elements. */

export function find<Kind extends Element>(selector: string, kind: new () => Kind): Kind {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** Adds a shape to a drawing. */
export function draw(
  parent: SVGElement,
  tag: keyof SVGElementTagNameMap,
  attributes: Record<string, string | number> = {},
): SVGElement {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  return parent.appendChild(shape);
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}
