// While a calculation runs, moves its progress bar and shows its figures so far; when it ends, redraws the page.

import { element } from "./notices.js";
import { get, isShutOut, refresh } from "./sending.js";

const PAUSE = 200;

async function poll() {
  const box = document.getElementById("running");
  if (!box) return;
  const response = await get(box.dataset.progress);
  const { job, done, due, so_far: soFar, error } = await response.json();
  if (isShutOut(response)) return box.replaceWith(Object.assign(element("p", "note bad", error), { role: "alert" }));
  if (job !== box.dataset.job) return refresh();
  if (!done) return;
  Object.assign(box.querySelector("progress"), { max: due, value: done });
  box.querySelector("#played").textContent = `${done} / ${due} ·`;
  const figures = document.getElementById("so-far");
  if (figures && soFar) figures.innerHTML = soFar;
}

function watch() {
  poll().then(() => setTimeout(watch, PAUSE), () => setTimeout(watch, PAUSE * 10));
}

watch();
