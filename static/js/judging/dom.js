export const $ = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, content, properties = {}) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...[content].flat());
  return node;
}

/** Leaves an unchanged text alone, which a screen reader would otherwise announce again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** A field's text, without what a database would refuse. */
export function textOf(field) {
  return field.value.toWellFormed().replaceAll("\0", "");
}
