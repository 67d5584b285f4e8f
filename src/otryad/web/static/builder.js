// The sheet builders' shortcuts. The totals come from the server.
//   button[data-step]    changes the number beside it
//   option[data-preset]  fills in other fields of the form when it is picked
//   [data-clears]        empties the field of that name when it changes
//   [data-ticks]         also ticks the box of that name with the same value

import { preview } from "./sending.js";

document.addEventListener("click", ({ target }) => {
  const step = target.closest("[data-step]");
  if (!step) return;
  const input = step.parentElement.querySelector("input");
  input.stepUp(Number(step.dataset.step));
  input.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("input", ({ target }) => {
  if (!target.form || !target.closest("#builder")) return;
  const { clears, ticks } = target.dataset;
  const preset = JSON.parse(target.selectedOptions?.[0]?.dataset.preset ?? "{}");
  if (clears) preset[clears] = "";
  for (const field of target.form.elements) {
    if (field.name in preset) field.value = preset[field.name];
    if (field.name === ticks && field.value === target.value && target.checked) field.checked = true;
  }
});

// Taking another tab's version resets the form, and the totals must follow.
document.addEventListener("reset", ({ target }) => target.querySelector("#builder") && setTimeout(preview, 0, target));
