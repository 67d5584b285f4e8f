// Brings the page up to date in place, so that focus, scroll, open panels and unsent typing all survive.
// An element with data-keep is left alone; one with data-stay, unless the new page has something to put in it.

const FIELDS = "input, select, textarea";

export function valueOf(field) {
  return field.type === "checkbox" || field.type === "radio" ? field.checked : field.value;
}

function defaultOf(field) {
  if (field.type === "checkbox" || field.type === "radio") return field.defaultChecked;
  if (field.tagName !== "SELECT") return field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
}

function setValue(field, value) {
  if (valueOf(field) === value) return;
  if (typeof value === "boolean") field.checked = value;
  else field.value = value;
}

export const isEdited = (field) => field.matches(FIELDS) && valueOf(field) !== defaultOf(field);

// `sent` holds the values that the server has just taken from `form`; they no longer count as edits.
export function morph(old, fresh, { form = null, sent = new Map() } = {}) {
  const isUnsent = (field) => (sent.has(field) ? valueOf(field) !== sent.get(field) : isEdited(field));
  const fields = [...old.querySelectorAll(FIELDS)];
  const kept = new Map(fields.filter(isUnsent).map((field) => [field, valueOf(field)]));
  // Half-edited forms keep the version that they were opened at, or they would overwrite a change unseen.
  const editing = new Set([...kept.keys()].map((field) => field.form));
  for (const field of fields) {
    if (["seen", "_round"].includes(field.name) && field.form !== form && editing.has(field.form)) kept.set(field, field.value);
    // The server trims what it saves, which must not eat a space from under the typist's fingers.
    if (field === document.activeElement && sent.has(field) && field.form?.dataset.autosave === "typing") kept.set(field, valueOf(field));
  }
  // The server does not know of the choices added to a list, nor of the fields that a half-filled form has brought up.
  for (const field of [...kept.keys()]) kept.set(field.closest(".several"), true);
  for (const other of editing) if (other && other !== form) kept.set(document.getElementById(other.dataset.into), true);
  patchChildren(old, fresh, kept);
}

const keyOf = (node) => (node.getAttribute ? `${node.nodeName} ${node.getAttribute("id")} ${node.getAttribute("name")}` : node.nodeName);

function patchChildren(old, fresh, kept) {
  const wanted = new Set([...fresh.childNodes].map(keyOf));
  const spare = new Map();
  for (const child of [...old.childNodes]) {
    const key = keyOf(child);
    if (!wanted.has(key)) child.remove();
    else if (spare.has(key)) spare.get(key).push(child);
    else spare.set(key, [child]);
  }
  let place = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const match = spare.get(keyOf(child))?.shift();
    if (!match) {
      old.insertBefore(child, place);
      continue;
    }
    // Moving an element would take the focus from it, so those in its way go instead, to come back in their turn.
    while (match.isConnected && place !== match) {
      const next = place.nextSibling;
      place.remove();
      place = next;
    }
    if (match === place) place = place.nextSibling;
    else old.insertBefore(match, place);
    patch(match, child, kept);
  }
  for (const left of [...spare.values()].flat()) left.remove();
}

function patch(old, fresh, kept) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (kept.has(old) && !old.matches(FIELDS)) return;
  if (old.hasAttribute("data-keep") || (old.hasAttribute("data-stay") && !fresh.firstElementChild)) return;
  const isOurs = (name) => name === "open" || (name === "hidden" && old.hasAttribute("data-when"));
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name) && !isOurs(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value && !isOurs(name)) old.setAttribute(name, value);
  patchChildren(old, fresh, kept);
  if (old.matches(FIELDS) && old.type !== "file") setValue(old, kept.has(old) ? kept.get(old) : defaultOf(old));
}
