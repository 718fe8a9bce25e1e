// Small helpers for building the page.

/** The address of the site's front page. Every bundle is in its _static folder. */
export const SITE = new URL("..", import.meta.url);
/** The name of this page, such as "exercises/07_calibration". */
export const PAGE = location.pathname.slice(SITE.pathname.length).replace(/\.html$/, "");

/**
 * Returns a new element. Any strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[NoInfer<Tag>]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} text @param {(event: MouseEvent) => unknown} onclick @param {string} [about] What it acts on. */
export function button(text, onclick, about) {
  const ariaLabel = about ? `${text}: ${about}` : null;
  return element("button", { type: "button", onclick, ariaLabel }, text);
}

/** @param {Blob} content @param {string} name */
export function download(content, name) {
  element("a", { href: URL.createObjectURL(content), download: name }).click();
}

/** @param {unknown} error */
export function messageOf(error) {
  return Object(error).message || String(error);
}
