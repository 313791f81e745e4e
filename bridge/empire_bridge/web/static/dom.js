// Making elements. Text from the game reaches the page only as text, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...content) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...content.filter((part) => part !== null));
  return made;
}

export const button = (onclick, properties, ...content) =>
  element("button", { type: "button", onclick, ...properties }, ...content);

// What would look the same is left alone, so that it keeps the focus and is not read out again.
export function fill(id, ...content) {
  const [holder, fresh] = [byId(id), element("div", {}, ...content)];
  if (holder.innerHTML !== fresh.innerHTML) holder.replaceChildren(...fresh.childNodes);
}

export const MONO = getComputedStyle(document.documentElement).getPropertyValue("--mono");
