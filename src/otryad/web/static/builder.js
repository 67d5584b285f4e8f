// The sheet builders' shortcuts. The totals come from the server.
//   button[data-step]    changes the number beside it
//   option[data-preset]  fills in other fields of the form when it is picked
//   [data-clears]        empties the field of that name when it changes
//   [data-ticks]         also ticks the box of that name with the same value

import { isEdited } from "./morph.js";

document.addEventListener("click", ({ target }) => {
  const step = target.closest("[data-step]");
  if (!step) return;
  const input = step.parentElement.querySelector("input");
  input.stepUp(Number(step.dataset.step));
  input.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("input", ({ target }) => {
  if (!target.closest("#builder")) return;
  const { clears, ticks } = target.dataset;
  const preset = JSON.parse(target.selectedOptions?.[0]?.dataset.preset ?? "{}");
  if (clears) preset[clears] = "";
  for (const field of target.form.elements) {
    if (field.name in preset) field.value = preset[field.name];
    if (field.name === ticks && field.value === target.value && target.checked) field.checked = true;
  }
});

// A form[data-precious] is not left with unsaved edits unless the user agrees.
addEventListener("beforeunload", (event) => {
  const fields = [...document.querySelectorAll("form[data-precious]:not([aria-busy]) [name]:not([name^='_'])")];
  if (fields.some(isEdited)) event.preventDefault();
});
