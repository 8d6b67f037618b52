// Line icons on a grid of 24.

const SVG = "http://www.w3.org/2000/svg";
/** @type {Record<string, string>} */
const PATHS = {
  pencil: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  line: "M7 17L17 7M3 17h4v4H3zM17 3h4v4h-4z",
  rectangle: "M4 6h16v12H4z",
  ellipse: "M3 12a9 6.5 0 1 0 18 0a9 6.5 0 1 0-18 0",
  select: "M4 7V5h2M9.5 5h1M13.5 5h1M18 5h2v2M20 11v2M20 17v2h-2M14.5 19h-1M10.5 19h-1M6 19H4v-2M4 13v-2",
  lasso: "M7 14.5C1 11 4 4 12 4s11 7 5 10c-3 1.4-6 1.4-8 1M7.5 13.5a1.7 1.7 0 1 0 .01 0M7 17c0 2 1 3.5 3 4",
  object: "M3 20V10l6 4v-4l6 4V5h4v15zM2 20h20",
  fill: "M7 3l10 9-7 7-7-7 6.5-6.5M3 12h14M20 15l1.6 3a1.8 1.8 0 1 1-3.2 0z",
  eraser: "M9 20l-5-5L14 5l7 7-8 8zM9 10l7 7M13 20h8",
  picker: "M4 20l1-4 9-9M8 19l9-9M4 20l4-1M12 5l7 7M15 8l3.5-4 1.5 1.5L16 9",
  pin: "M12 21l-5.2-8a6.3 6.3 0 1 1 10.4 0zM12 7.5a2 2 0 1 0 .01 0",
  stamp: "M4 11l8-7 8 7M6 10v10h12V10M10 20v-6h4v6",
  bridge: "M2 9h20M3 9v10h4v-2a5 5 0 0 1 10 0v2h4V9M6 5v4M12 5v4M18 5v4",
  unit: "M5 15h14a2.5 2.5 0 0 1 0 5H5a2.5 2.5 0 0 1 0-5zM7 15l1-5h7l1 5M15 11.5l7-2",
  zone: "M3 7V3h4M17 3h4v4M21 17v4h-4M7 21H3v-4M9.5 17V7l6.5 2.7-6.5 2.7",
  move: "M6 3l13 9-6 1.5L10 20z",
  Duplicate: "M9 9h11v11H9zM5 15H4V4h11v1",
  "Flip left to right": "M12 3v18M8.5 7v10H3zM15.5 7v10H21z",
  "Flip top to bottom": "M3 12h18M7 8.5h10V3zM7 15.5h10V21z",
  "Turn left": "M4 4v5h5M4.5 9A8 8 0 1 1 5 16",
  "Turn right": "M20 4v5h-5M19.5 9A8 8 0 1 0 19 16",
  Delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 0 0 0 10h4",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  dice: "M4 4h16v16H4zM8.5 8.5h.1M15.5 8.5h.1M12 12h.1M8.5 15.5h.1M15.5 15.5h.1",
  keys: "M2 6h20v12H2zM6 10h.1M10 10h.1M14 10h.1M18 10h.1M7 14.5h10",
};

/** @param {string} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
