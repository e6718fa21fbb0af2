// @ts-check
// Draws each section's network twice: with its links' use, and with its flits.
"use strict";

/** @typedef {[number, number]} Point */
/** @typedef {[packet: number, index: number, place: "s" | "r" | "l" | "b", at: number, vc?: number, ahead?: number]} Flit */
/**
 * @typedef {object} Scene
 * @property {Point[]} routers
 * @property {number[]} failed The routers that have.
 * @property {[router: number, rank: number][][]} endpoints Where each enters, and where it leaves.
 * @property {[from: number, to: number, port: string, stages: number, depth: number][]} links
 * @property {number} vcs
 * @property {number[][]} uses Of each link, in each run.
 * @property {[number: string, source: number, destination: number][]} packets
 * @property {[cycle: number, flits: Flit[]][]} frames
 */

// In steps from a router to its neighbour.
const ROUTER = 0.15;
const BESIDE = 0.06;
const FLIT = 0.04;
const HEAT = ["#f3f1e4", "#fed976", "#fd8d3c", "#e31a1c", "#67001f"];
const FRAME_MS = 300;
// Among more routers than this, every long link counts as passing some.
const MOST_SEARCHED = 1024;

/** @type {(parent: Element, selector: string) => any} */
const one = (parent, selector) => parent.querySelector(selector);

/** @type {(parent: Element, tag: string, attributes: Record<string, string | number>, text?: string) => SVGElement} */
function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return parent.appendChild(element);
}

/** @type {(scene: Scene, router: number) => Point} */
const placeOf = (scene, router) => [scene.routers[router][0], -scene.routers[router][1]];

/** @type {(points: Point[], part: number) => Point} */
const along = ([a, bend, b], part) => {
  const mix = (axis = 0) => (1 - part) ** 2 * a[axis] + 2 * part * (1 - part) * bend[axis] + part ** 2 * b[axis];
  return [mix(0), mix(1)];
};

/**
 * A link's curve, to the right of the line between its routers. One that passes others bends round them.
 * @type {(scene: Scene, link: number, beside: number) => Point[]}
 */
function curve(scene, link, beside) {
  const [a, b] = [placeOf(scene, scene.links[link][0]), placeOf(scene, scene.links[link][1])];
  const length = Math.hypot(b[0] - a[0], b[1] - a[1]);
  const [x, y] = [(b[0] - a[0]) / length, (b[1] - a[1]) / length];
  /** @type {(ahead: number, right: number) => Point} */
  const point = (ahead, right) => [a[0] + x * ahead - y * right, a[1] + y * ahead + x * right];
  const isInTheWay = (/** @type {Point} */ [across, up]) => {
    const [dx, dy] = [across - a[0], -up - a[1]];
    return Math.abs(dx * x + dy * y - length / 2) < length / 2 - ROUTER && Math.abs(dy * x - dx * y) < 2 * ROUTER;
  };
  const isLong = length > 1.7 && (scene.routers.length > MOST_SEARCHED || scene.routers.some(isInTheWay));
  const [near, far] = isLong ? [ROUTER + beside, beside + 0.2 + 0.2 * Math.sqrt(length)] : [beside, beside];
  return [point(ROUTER, near), point(length / 2, far), point(length - ROUTER, near)];
}

/** @type {(svg: SVGElement, scene: Scene, width: number) => SVGElement[]} */
function drawNetwork(svg, scene, width) {
  const places = scene.routers.map((_, router) => placeOf(scene, router));
  const span = (axis = 0) => {
    const low = places.reduce((least, place) => Math.min(least, place[axis]), Infinity) - 0.6;
    return [low, places.reduce((most, place) => Math.max(most, place[axis]), low) + 0.6 - low];
  };
  const [[left, across], [top, down]] = [span(0), span(1)];
  svg.setAttribute("viewBox", `${left} ${top} ${across} ${down}`);
  const links = scene.links.map((_, link) => {
    const [a, bend, b] = curve(scene, link, BESIDE);
    return add(svg, "path", { class: "link", "stroke-width": width, d: `M${a} Q${bend} ${b}` });
  });
  places.forEach((place, router) => {
    const group = add(svg, "g", { class: scene.failed.includes(router) ? "router failed" : "router", transform: `translate(${place})` });
    add(group, "rect", { x: -ROUTER, y: -ROUTER, width: 2 * ROUTER, height: 2 * ROUTER, rx: 0.04 });
    // Browsers round a font that is a fraction of a unit high.
    add(group, "text", { transform: `scale(${router < 1000 ? 0.01 : 0.007})` }, String(router));
  });
  return links;
}

/** @type {(share: number) => string} */
function heat(share) {
  const place = share * (HEAT.length - 1);
  const lower = Math.min(Math.floor(place), HEAT.length - 2);
  return `color-mix(in srgb, ${HEAT[lower + 1]} ${(100 * (place - lower)).toFixed(1)}%, ${HEAT[lower]})`;
}

/** @type {(section: Element, scene: Scene) => void} */
function showRuns(section, scene) {
  const [figure, choice] = [one(section, ".heat"), one(section, "select")];
  const links = drawNetwork(one(figure, "svg"), scene, 0.09);
  const titles = links.map((link) => add(link, "title", {}));
  const percent = (share = 0) => `${(100 * share).toFixed(1)}%`;
  one(figure, ".scale").style.background = `linear-gradient(to right, ${HEAT})`;
  choice.onchange = () => {
    section.querySelectorAll(".run").forEach((run, place) => run.toggleAttribute("hidden", place !== choice.selectedIndex));
    const uses = scene.uses[choice.selectedIndex];
    const most = uses.reduce((a, b) => Math.max(a, b), 0);
    figure.hidden = uses.length < links.length;
    one(figure, "output").value = percent(most);
    uses.forEach((use, link) => {
      const [from, to, port] = scene.links[link];
      links[link].style.stroke = heat(most > 0 ? use / most : 0);
      titles[link].textContent = `router ${from}, ${port}, to router ${to}: ${percent(use)}`;
    });
  };
  choice.onchange();
}

/** @type {(scene: Scene, flit: Flit) => Point} */
function placeOfFlit(scene, [, index, place, at, vc = 0, ahead = 0]) {
  if (place === "s" || place === "r") {
    const [router, rank] = scene.endpoints[at][place === "s" ? 0 : 1];
    const [x, y] = placeOf(scene, router);
    const away = (place === "s" ? -1 : 1) * (ROUTER + 2 * FLIT);
    return [x + away + (place === "r" ? (index % 2) * FLIT : 0), y + away - Math.sign(away) * (rank % 6) * 2 * FLIT];
  }
  const points = curve(scene, at, BESIDE + vc * Math.min(2 * FLIT, 0.24 / scene.vcs));
  const length = Math.hypot(points[2][0] - points[0][0], points[2][1] - points[0][1]);
  const queued = (FLIT + ahead * Math.min(2.1 * FLIT, (0.5 * length) / Math.max(1, scene.links[at][4]))) / length;
  return along(points, place === "b" ? 1 - queued : (0.35 * (scene.links[at][3] + 1 - ahead)) / (scene.links[at][3] + 1));
}

/** @type {(figure: Element, scene: Scene) => void} */
function showFilm(figure, scene) {
  const [svg, slider, play] = ["svg", "input", ".play"].map((selector) => one(figure, selector));
  drawNetwork(svg, scene, 0.015);
  /** @type {Map<string, SVGElement>} */
  let shown = new Map();
  let [timer, followed] = [0, -1];

  /** @type {(flit: Flit) => SVGElement} */
  const draw = ([packet, index]) => {
    const [number, source, destination] = scene.packets[packet];
    const fill = `hsl(${(packet * 137.5) % 360} 70% 48%)`;
    const dot = add(svg, "circle", { class: index === 0 ? "flit head" : "flit", r: FLIT, fill, "data-packet": packet });
    add(dot, "title", {}, `flit ${index} of packet ${number}, from endpoint ${source} to ${destination}`);
    return dot;
  };
  const show = () => {
    const [[cycle, flits], before] = [scene.frames[slider.valueAsNumber], shown];
    shown = new Map();
    for (const flit of flits) {
      const key = `${flit[0]}.${flit[1]}`;
      const [dot, [x, y]] = [before.get(key) ?? draw(flit), placeOfFlit(scene, flit)];
      dot.style.transform = `translate(${x}px, ${y}px)`;
      dot.classList.toggle("dimmed", followed >= 0 && followed !== flit[0]);
      before.delete(key);
      shown.set(key, dot);
    }
    before.forEach((dot) => dot.remove());
    one(figure, "output").value = `cycle ${cycle}`;
  };
  const step = (frames = 1) => {
    slider.value = (slider.valueAsNumber + frames + scene.frames.length) % scene.frames.length;
    show();
  };

  slider.max = scene.frames.length - 1;
  slider.oninput = show;
  one(figure, ".back").onclick = () => step(-1);
  one(figure, ".forward").onclick = () => step(1);
  play.onclick = () => {
    clearInterval(timer);
    timer = timer ? 0 : setInterval(step, FRAME_MS);
    play.textContent = timer ? "Pause" : "Play";
  };
  svg.onclick = (/** @type {{target: SVGElement}} */ event) => {
    followed = Number(event.target.dataset.packet ?? -1);
    show();
  };
  show();
}

for (const section of document.querySelectorAll("section")) {
  /** @type {Scene} */
  const scene = JSON.parse(one(section, "script").textContent);
  showRuns(section, scene);
  if (scene.frames.length > 0) showFilm(one(section, ".playback"), scene);
}
