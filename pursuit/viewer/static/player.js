"use strict";
// Which frame is shown and from whose point of view, and the controls that change it.

const MILLISECONDS_A_STEP = 220;
const STEPS_A_CAPTURE = 4;

class Player {
  index = 0;
  view = null;
  playing = false;
  /** While more frames may come, playing waits at the last one. */
  growing = false;

  constructor(match, draw) {
    this.match = match;
    this.draw = draw;
    byId("play").onclick = () => this.toggle();
    byId("back").onclick = () => this.seek(this.index - 1);
    byId("forward").onclick = () => this.seek(this.index + 1);
    byId("scrub").oninput = ({ target }) => this.seek(target.valueAsNumber);
    byId("views").append(...[null, ...SEATS].map((view) => this.viewButton(view)));
    addEventListener("keydown", (event) => this.press(event));
    // After a click, Space should play rather than click again.
    addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());
  }

  get end() {
    return this.match.frames.length - 1;
  }

  viewButton(view) {
    const label = view === null ? "Whole truth" : `Seat ${view}'s view`;
    const face = view === null ? label : this.match.piece(view);
    const button = html(
      "button",
      { "aria-label": label, title: `${label} (${view ?? "T"})` },
      face,
    );
    button.onclick = () => this.look(view);
    return button;
  }

  show(glide = 0) {
    byId("board").style.setProperty("--glide", `${glide}ms`);
    Object.assign(byId("scrub"), { max: this.end, value: this.index });
    byId("scrub").ariaValueText = `Step ${this.match.frames[this.index].step}`;
    [...byId("views").children].forEach(
      (button, n) => (button.ariaPressed = n === (this.view ?? -1) + 1),
    );
    this.draw(this.match.scene(this.index, this.view));
  }

  look(view) {
    this.view = view;
    this.show();
  }

  seek(index) {
    const from = this.index;
    this.index = Math.max(0, Math.min(this.end, index));
    this.pause();
    this.show(Math.abs(this.index - from) === 1 ? MILLISECONDS_A_STEP / 2 : 0);
  }

  seekEvent(direction) {
    const eventful = (frame) => frame.kind === "capture" || frame.faults;
    let index = this.index + direction;
    while (index > 0 && index < this.end && !eventful(this.match.frames[index])) index += direction;
    this.seek(index);
  }

  toggle() {
    if (this.playing) return this.pause();
    if (this.index === this.end && !this.growing) this.seek(0);
    this.setPlaying(true);
    this.tick(performance.now(), performance.now());
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.setPlaying(false);
  }

  setPlaying(playing) {
    this.playing = playing;
    document.body.classList.toggle("playing", playing);
    byId("play").ariaLabel = playing ? "Pause" : "Play";
  }

  /** `since` is when the frame on show was due. A tab that was hidden does not catch up. */
  tick(now, since) {
    const step = MILLISECONDS_A_STEP / byId("speed").value;
    const stay = () =>
      step * (this.match.frames[this.index].kind === "capture" ? STEPS_A_CAPTURE : 1);
    const from = this.index;
    since = Math.max(since, now - stay() - 100);
    for (; this.index < this.end && now - since >= stay(); this.index++) since += stay();
    if (this.index !== from) this.show(this.index - from === 1 ? 0.6 * step : 0);
    if (this.index === this.end && !this.growing) return this.pause();
    this.request = requestAnimationFrame((later) => this.tick(later, since));
  }

  changeSpeed(by) {
    const speed = byId("speed");
    speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
  }

  press(event) {
    const clicks = event.key === " " && event.target.matches("button");
    if (event.ctrlKey || event.metaKey || clicks || byId("help").open) return;
    if (event.altKey && event.key.startsWith("Arrow")) return;
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      " ": () => this.toggle(),
      arrowleft: () => this.seek(this.index - stride),
      arrowright: () => this.seek(this.index + stride),
      home: () => this.seek(0),
      end: () => this.seek(this.end),
      "[": () => this.seekEvent(-1),
      "]": () => this.seekEvent(1),
      "-": () => this.changeSpeed(-1),
      "+": () => this.changeSpeed(1),
      "=": () => this.changeSpeed(1),
      "?": () => byId("help").showModal(),
      t: () => this.look(null),
      ...SEATS.map((seat) => () => this.look(seat)),
    }[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
