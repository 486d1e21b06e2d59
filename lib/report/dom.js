// What the page's scripts share. They are joined into one module, in the order of html.c.

/** The levels of lib/report/finding.h, worst first. */
const LEVELS = ['wrong', 'doubtful', 'unchecked', 'uncited', 'supported', 'skipped'];

const byId = (id) => document.getElementById(id);
/** A group's value may be an integer too long for a number. */
const keepDigits = (_, value, context) =>
  (Number.isInteger(value) && !Number.isSafeInteger(value) && context?.source) || value;
const audit = JSON.parse(byId('audit-data').textContent, keepDigits);

/** Strings among the children become text, never markup. Children that are false are left out. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else if (value !== undefined) {
      element.setAttribute(name, value);
    }
  }
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}

/** Makes an element from a tag with classes, such as 'p.note'. */
function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, attributes, children);
}

function setChildren(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

const number = (n) => n.toLocaleString('en');
const withSeparators = (text) => text.replace(/\d+/g, (digits) => number(Number(digits)));
const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The sign of a level, which the style sheet draws. */
const sign = (level) => html('span.sign', {'data-level': level, 'aria-hidden': 'true'});

/** A bar with a share for each level, and an empty one for the other sentences. */
function meter({levels, total}) {
  const share = (count, level) => {
    const element = html('span', {'data-level': level, title: `${count} ${level ?? 'other'}`});
    element.style.flexGrow = count;
    return count > 0 && element;
  };
  const shown = LEVELS.filter((level) => level !== 'skipped');
  const rest = shown.reduce((left, level) => left - levels[level], total);
  return html('div.meter', {}, shown.map((level) => share(levels[level], level)), share(rest));
}
