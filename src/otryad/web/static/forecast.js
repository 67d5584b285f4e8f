// While a calculation runs, moves its progress bar; when it ends, redraws the page.

import { refresh } from "./sending.js";

const PAUSE = 300;

async function poll() {
  const box = document.getElementById("running");
  if (!box) return;
  const { job, done, due } = await (await fetch(box.dataset.progress)).json();
  if (job !== box.dataset.job) return refresh();
  if (!done) return;
  Object.assign(box.querySelector("progress"), { max: due, value: done });
  box.querySelector("#played").textContent = `${done} / ${due} ·`;
}

function watch() {
  poll().then(() => setTimeout(watch, PAUSE), () => setTimeout(watch, PAUSE * 10));
}

watch();
