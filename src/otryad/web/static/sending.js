// Sends forms one at a time, and shows the answer in place.

import { isEdited, morph, valueOf } from "./morph.js";
import { button, clearError, copy, showError, toast, words } from "./notices.js";

const HEADERS = { "X-Otryad": "1", "X-CSRF-Token": words.csrf };
const waiting = [];
let queue = Promise.resolve();
let shutOut = null; // Why the last form was refused, if the page's link or key no longer works.

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const announce = () => document.dispatchEvent(new Event("desk:updated"));

export const isShutOut = (response) => response.status === 401 || response.status === 403;
// Whatever goes wrong comes back as JSON.
export const get = (url) => fetch(url, { headers: HEADERS });
export const isSending = () => waiting.length > 0;

// The server trims what it saves, so spaces at the ends are no difference.
const isUnsaved = (field) => isEdited(field) && (field.type === "checkbox" || field.value.trim() !== field.defaultValue?.trim());
export const hasUnsaved = (selector) => [...document.querySelectorAll(selector)].some((form) => [...form.elements].some(isUnsaved));
const witnessed = () => [...document.querySelectorAll("[data-witnessed]")].map((part) => part.textContent).join();

function show(html, taken) {
  const page = parse(html);
  for (const id of ["top", "main"]) morph(document.getElementById(id), page.getElementById(id), taken);
  document.title = page.title;
  history.replaceState(null, "", page.body.dataset.here);
  announce();
  for (const form of document.querySelectorAll("form[data-eager]")) preview(form);
}

export async function refresh(url = location.href, taken = {}) {
  const response = await fetch(url);
  if (!response.ok) return location.assign(url);
  show(await response.text(), taken);
}

// For a page's own module: post some fields, and get the Response.
export function post(url, fields) {
  const hasFiles = fields instanceof FormData && [...fields.values()].some((value) => value instanceof File);
  return fetch(url, { method: "POST", headers: HEADERS, body: hasFiles ? fields : new URLSearchParams(fields) });
}

// The form is read only when its turn comes, so it carries the version that the one before it left.
export function send(form, submitter = null, { quietly = false } = {}) {
  if (waiting.includes(form) && !quietly) return queue;
  waiting.push(form);
  const seen = witnessed();
  // A save ahead of it in the queue may have failed, or brought in a change that nobody has looked at.
  const isRash = () => "careful" in form.dataset && (witnessed() !== seen || hasUnsaved("form[data-autosave]"));
  form.setAttribute("aria-busy", "true");
  queue = queue
    .then(() => form.isConnected && (isRash() ? showError(form, shutOut ?? { error: words.lookAgain }) : deliver(form, submitter, quietly)))
    .catch(() => showError(form, { error: words.offline }, { focus: !quietly }))
    .finally(() => {
      waiting.shift();
      if (!waiting.includes(form)) form.removeAttribute("aria-busy");
    });
  return queue;
}

async function deliver(form, submitter, quietly) {
  const fields = new FormData(form);
  if (submitter?.name) fields.append(submitter.name, submitter.value);
  const taken = { form, sent: new Map([...form.elements].map((field) => [field, valueOf(field)])) };
  const response = await post(submitter?.getAttribute("formaction") ?? form.getAttribute("action"), fields);
  shutOut = isShutOut(response) ? await response.clone().json() : null;
  if (response.status === 409) return collide(form, await response.json());
  if (!response.ok) return showError(form, await response.json(), { focus: !quietly });
  clearError(form);
  form.closest("dialog")?.close();
  if (response.headers.get("content-type").startsWith("text/html")) return show(await response.text(), taken);
  const done = await response.json();
  if (done.copy !== null && !(await copy(done.copy))) Object.assign(done, { notice: "", warnings: [words.notCopied, ...done.warnings] });
  const to = new URL(done.location, location.href);
  if (to.pathname !== location.pathname) {
    sessionStorage.setItem("done", JSON.stringify({ notice: done.notice, warnings: done.warnings }));
    if ("autosave" in form.dataset || "guard" in form.dataset) form.reset();
    return location.assign(to);
  }
  await refresh(to, taken);
  document.getElementById(decodeURIComponent(to.hash.slice(1)))?.scrollIntoView();
  report(done);
}

// Someone else got there first: show the page as it is now, with this form's edits still in it.
async function collide(form, problem) {
  await refresh(location.href, { form });
  if (!form.isConnected) return toast(problem.error, { warning: true });
  const edited = [...form.elements].find(isEdited);
  const box = showError(form, { error: problem.error, field: edited?.name }, { focus: false });
  // A form that has `seen` no version, such as an order for a round now past, has no other version to take.
  if (!edited || !form.elements.seen) return;
  form.collided = true;
  const settle = (how) => () => {
    form.collided = false;
    clearError(form);
    how();
  };
  box.append(document.createElement("br"), button(words.keepMine, settle(() => send(form))));
  box.append(button(words.takeTheirs, settle(() => (form.reset(), announce()))));
}

export function report({ notice, warnings }) {
  if (warnings.length) toast(warnings.join("\n"), { warning: true });
  if (notice) toast(notice);
}

// A change of language or theme must come back to what has been typed.
function keepQuery(query) {
  history.replaceState(null, "", `?${query}`);
  for (const link of document.querySelectorAll("a[href^='/prefer?']")) {
    const asked = new URLSearchParams(link.search);
    asked.set("back", location.pathname + location.search);
    link.setAttribute("href", `/prefer?${asked}`);
  }
}

// A form with data-live="url" data-into="id" has the server redraw that element as it is filled in.
export async function preview(form) {
  const saves = queue; // A save may change what the form stands for, as when a new entry gets its id.
  if (isSending()) await saves;
  if (!form.isConnected) return;
  const fields = new FormData(form);
  fields.delete("_once");
  const asked = (form.lastPreview = Symbol());
  const url = form.dataset.live;
  try {
    const query = new URLSearchParams(fields);
    const isSearch = form.getAttribute("method") !== "post";
    const response = await (isSearch ? get(`${url}?${query}`) : post(url, fields));
    const answer = await (response.ok ? response.text() : response.json());
    const target = document.getElementById(form.dataset.into);
    if (asked !== form.lastPreview || !target) return;
    if (!response.ok && saves !== queue) return preview(form);
    if (!response.ok) return (form.previewFailed = showError(form, answer, { focus: false }));
    if (form.previewFailed?.isConnected) clearError(form);
    form.previewFailed = false;
    const page = parse(answer);
    morph(target, page.getElementById(form.dataset.into) ?? page.body);
    if (isSearch) keepQuery(query);
    announce();
  } catch {
    showError(form, { error: words.offline }, { focus: false });
  }
}
