// Building elements. Strings only ever become text nodes or attribute values, never markup.

export const byId = (id) => document.getElementById(id);

/** `kind` is a tag and its classes, as in "span.tag". An attribute "onclick" is a listener. */
export function make(kind, attributes = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

/** Leaves out what a condition such as `count && make(...)` did not make. */
const present = (children) => children.flat().filter(Boolean);

export const button = (label, onclick, attributes = {}) =>
  make("button", { type: "button", onclick, ...attributes }, label);

export const link = (label, onclick, attributes = {}) =>
  button(label, onclick, { class: "link", ...attributes });

/** Replaces the children. Focus goes to the new element of the same `data-key`. */
export function refill(container, ...children) {
  const hadFocus = container.contains(document.activeElement);
  const key = document.activeElement?.dataset.key;
  container.replaceChildren(...present(children));
  if (!hadFocus) return;
  const same = [...container.querySelectorAll("[data-key]")].find((e) => e.dataset.key === key);
  (same ?? container.closest("[tabindex]")).focus({ preventScroll: true });
}

const PAGE_ROWS = 40;

/** A list that draws a page of its items at a time, so that all of thousands can be reached. */
export function pagedList(items, draw, least = 0) {
  const list = make("ul.rows");
  const more = button("", () => {
    const first = list.children.length;
    extend(first + 5 * PAGE_ROWS);
    list.children[first].querySelector("button").focus();
  });
  more.className = "more";
  function extend(count) {
    for (let at = list.children.length; at < Math.min(count, items.length); at++) {
      list.append(make("li", {}, draw(items[at], items[at - 1])));
    }
    more.hidden = count >= items.length;
    more.textContent = `Show more (${number(items.length - count)} left)`;
  }
  extend(Math.max(least, PAGE_ROWS));
  return make("div", {}, list, more);
}

const NUMBERS = new Intl.NumberFormat("en");
export const number = (value) => NUMBERS.format(value);

export const plural = (count, one, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

export function setFlag(element, name, isOn) {
  if (isOn) element.setAttribute(name, "true");
  else element.removeAttribute(name);
}
