/** Making the page's elements. Text from the server only ever becomes text. */

export function find<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<K extends keyof HTMLElementTagNameMap>(tag: K, className: string, ...children: (Node | string)[]) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

const timers = new WeakMap<Element, number>();

/** Gives an element a class for a while. */
export function flash(element: Element, className: string, milliseconds: number): void {
  clearTimeout(timers.get(element));
  element.classList.add(className);
  timers.set(
    element,
    window.setTimeout(() => element.classList.remove(className), milliseconds),
  );
}

export function write(id: string, text: string): void {
  if (find(id).textContent !== text) find(id).textContent = text;
}

const contents = new WeakMap<Element, string>();

/** Builds an element's children again, but only if what they show has changed. */
export function fill(element: Element, content: unknown, build: () => (Node | string)[]): void {
  const key = JSON.stringify(content) ?? "";
  if (contents.get(element) === key) return;
  contents.set(element, key);
  element.replaceChildren(...build());
}
