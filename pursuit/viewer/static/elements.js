"use strict";
// Everything on the page is built here, from nodes: an agent's text is never parsed as markup.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

function html(name, attributes = {}, ...children) {
  return filled(document.createElement(name), attributes, children);
}

function svg(name, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Chances come as whole thousandths. Only what rounds to none or all of those reads as certain. */
function percent(chance) {
  if (chance > 0 && chance < 5) return "<1%";
  if (chance >= 995 && chance < 1000) return ">99%";
  return `${Math.round(chance / 10)}%`;
}
