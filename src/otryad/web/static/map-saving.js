// Keeps the board and the server in step. Requests go one at a time, each after the paint that came before it.

import { button, element, toast, words } from "./notices.js";
import { get, isShutOut, post, refresh, report } from "./sending.js";

const RETRY = 4000;
// Every save stores the whole map, so a large one waits for a longer pause.
const pauseFor = (ground) => 300 + (ground ? ground.width * ground.height : 0) / 25;

export class Saving {
  state = {};
  queue = Promise.resolve();
  unsent = 0;

  constructor(canvas, facts, onChange) {
    Object.assign(this, { canvas, facts, onChange });
    addEventListener("beforeunload", (event) => this.isBehind() && event.preventDefault());
    addEventListener("focus", () => this.reload());
    addEventListener("blur", () => this.flush());
  }

  isBehind() {
    return this.canvas.unsaved.length + this.unsent > 0;
  }

  inTurn(work) {
    return (this.queue = this.queue.then(work).catch(() => this.trouble(words.offline)));
  }

  reload() {
    return this.inTurn(() => this.load());
  }

  async load(saved = 0) {
    const response = await get(`${this.facts().url}/board?land=${this.state.landStamp ?? ""}`);
    if (isShutOut(response)) return this.trouble((await response.json()).error);
    if (!response.ok) throw new Error(response.statusText);
    const state = await response.json();
    const isNewLand = state.landStamp !== this.state.landStamp;
    this.state = isNewLand ? state : { ...state, ground: this.state.ground };
    this.canvas.load(this.state.ground, saved);
    if (!this.canvas.unsaved.length) this.trouble(null);
    this.onChange(this.state, isNewLand);
  }

  paint(daubs) {
    this.canvas.add(daubs);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), pauseFor(this.canvas.ground));
  }

  // `clash` settles the squares that someone else has changed; until the user says how, nothing more is sent.
  flush(clash = "ask") {
    clearTimeout(this.timer);
    return this.inTurn(async () => {
      const daubs = [...this.canvas.unsaved];
      if (!daubs.length || (this.isAsking && clash === "ask")) return;
      this.timer = setTimeout(() => this.flush(clash), RETRY);
      const retry = this.timer;
      const response = await post(`${this.facts().url}/paint`, { painting: JSON.stringify({ daubs, clash }), _round: this.facts().round });
      const answer = await response.json();
      if (response.status === 409 || response.status === 422) {
        clearTimeout(retry);
        return this.ask(answer.error, response.status === 409);
      }
      if (isShutOut(response)) clearTimeout(retry);
      if (!response.ok) return this.trouble(answer.error);
      this.trouble(null);
      await this.load(daubs.length);
      clearTimeout(retry);
      report(answer);
    });
  }

  async ask(problem, canKeep) {
    await Promise.all([this.load(), refresh()]);
    const drop = () => this.inTurn(() => this.load(this.canvas.unsaved.length));
    const mine = button(words.keepMine, () => this.flush("mine"));
    this.trouble(problem, ...(canKeep ? [mine, button(words.takeTheirs, () => this.flush("theirs"))] : [button(words.takeTheirs, drop)]));
  }

  trouble(problem, ...buttons) {
    const box = document.getElementById("trouble");
    this.isAsking = buttons.length > 0;
    box.replaceChildren(element("span", "", problem), ...buttons);
    box.hidden = !problem;
  }

  // Anything but paint. `fields` are read when its turn comes. Resolves to whether the server took it.
  send(path, fields) {
    this.flush();
    this.unsent++;
    return this.inTurn(async () => {
      const [response, answer] = await this.insist(`${this.facts().url}/${path}`, { ...fields(), _round: this.facts().round });
      this.unsent--;
      if (response.ok) report(answer);
      else toast(answer.error, { warning: true });
      await this.load();
      await refresh();
      return response.ok;
    });
  }

  // Tries until the server answers, as paint does.
  async insist(url, fields) {
    for (;;) {
      try {
        const response = await post(url, fields);
        return [response, await response.json()];
      } catch {
        this.trouble(words.offline);
        await new Promise((resume) => setTimeout(resume, RETRY));
      }
    }
  }
}
