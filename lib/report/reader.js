// One view: the document, the list of its findings, and the selection.

const reader = {
  sentences: [],
  listed: [],
  selected: undefined,
  current: 0, // which citation of the selected sentence a key labels
  levels: new Set(),
  blind: audit.blind,
  undo: [],
};

const LIST_PART = 40;
/** Past this many sentences the browser lays out only the blocks that are in view. */
const LONG_DOCUMENT = 300;

const BARE_URL = /(?<![\w"'=])(https?:\/\/(?:[^\s<>"()]|\([^\s<>"()]*\)){1,2000}(?<![.,;:!?\]]))/;

const wide = matchMedia('(min-width: 56rem)');
const listEnd = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && extendList());

const worstFirst = (a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) || a.kind - b.kind;

/** Sentences with no place in the document are set out after it, under their report's name. */
function looseSentences(sentences) {
  let last;
  return sentences.map((sentence) => {
    const name = [sentence.report, sentence.about].filter(Boolean).join(', ');
    const heading = name && name !== last && html('h3.verdict', {}, name);
    last = name;
    sentence.mark = html('span', {'data-sentence': sentence.index}, sentence.claim || '(no text)');
    return [heading, html('p', {}, sentence.mark)];
  });
}

/** In a sentence a click selects, so there a URL only looks like a link. */
function linkBareUrls(article) {
  const texts = [...article.querySelectorAll(':not(a, code, pre)')]
    .flatMap((element) => [...element.childNodes])
    .filter((node) => node.data?.includes('://'));
  for (const text of texts) {
    const inSentence = text.parentElement.closest('[data-sentence]');
    const link = (href) => html('a', inSentence ? {} : {href, target: '_blank'}, href);
    const pieces = text.data.split(BARE_URL).map((piece, i) => (i % 2 ? link(piece) : piece));
    text.replaceWith(fill(new DocumentFragment(), {}, pieces));
  }
}

function openDocument(view) {
  const article = byId('document');
  const {sentences} = view;
  // Ids are hashes, so whoever stops halfway through a sample has still labelled a random part.
  if (audit.blind && !view.document) {
    const id = (sentence) => sentence.citations[0]?.id ?? '';
    sentences.sort((a, b) => id(a).localeCompare(id(b)));
  }
  // lib/report/document.c wrote every tag of it.
  article.innerHTML = view.document;
  linkBareUrls(article);
  article.classList.toggle('long', sentences.length > LONG_DOCUMENT);
  sentences.forEach((sentence, index) => (sentence.index = index));
  for (const mark of article.querySelectorAll('[data-sentence]')) {
    Object.assign(sentences[mark.dataset.sentence], {mark, inDocument: true});
  }
  const loose = sentences.filter((sentence) => !sentence.inDocument);
  fill(article, {}, [
    loose.length && view.document && html('h2', {}, 'Other sentences'),
    looseSentences(loose),
  ]);
  for (const sentence of sentences) {
    fill(sentence.mark, {'data-level': sentence.level, role: 'button', tabindex: 0}, []);
    sentence.mark.classList.toggle('cited', sentence.citations.length > 0);
    applyBlindness(sentence);
    showLabels(sentence);
  }
}

/** What the style sheet cannot hide in blind mode: the sign in words, and the sources' order. */
function applyBlindness(sentence) {
  sentence.mark.title = reader.blind ? '' : `${capital(sentence.level)}: ${sentence.finding}`;
  sentence.asCited ??= sentence.citations;
  sentence.citations = reader.blind ? sentence.asCited : [...sentence.asCited].sort(worstFirst);
}

function openReader(view, entry) {
  // An excerpt that the view has already had is given by its number.
  const excerpts = [];
  for (const citation of view.sentences.flatMap((sentence) => sentence.citations)) {
    if (typeof citation.excerpt === 'string') excerpts.push(citation.excerpt);
    else citation.excerpt = excerpts[citation.excerpt];
  }
  Object.assign(reader, {sentences: view.sentences, selected: undefined, undo: []});
  const present = LEVELS.filter((level) => entry.levels?.[level]);
  const findings = present.filter((level) => LEVELS.indexOf(level) < LEVELS.indexOf('supported'));
  reader.levels = new Set(findings.length ? findings : present);
  setChildren(byId('filters'), present.map((level) => filterButton(level, entry.levels[level])));
  byId('index').open = wide.matches;
  openDocument(view);
  refresh();
}

function filterButton(level, count) {
  const onclick = (event) => {
    if (!reader.levels.delete(level)) reader.levels.add(level);
    event.currentTarget.setAttribute('aria-pressed', reader.levels.has(level));
    refresh();
  };
  return html('button', {'data-level': level, 'aria-pressed': reader.levels.has(level), onclick},
    sign(level), capital(level), html('b', {}, number(count)));
}

function passesFilters(sentence, query) {
  if (reader.blind ? !sentence.citations.length : !reader.levels.has(sentence.level)) return false;
  if (!query) return true;
  const texts = [sentence.claim, ...sentence.citations.map((citation) => citation.url ?? '')];
  return texts.some((text) => text.toLowerCase().includes(query));
}

function listItem(sentence) {
  sentence.item ??= html('li', {'data-level': sentence.level},
    html('button', {onclick: () => select(sentence)},
      html('span.verdict', {}, sign(sentence.level), html('b', {}, capital(sentence.finding ?? '')),
        sentence.isNew && html('span.tag', {}, 'New')),
      sentence.line > 0 && html('span.line', {}, `Line ${sentence.line}`),
      html('span.text', {dir: 'auto'}, sentence.claim)));
  showLabels(sentence);
  return sentence.item;
}

/** The list is drawn a part at a time, as its end comes into view. */
function extendList() {
  const list = byId('findings');
  const drawn = list.childElementCount;
  listEnd.disconnect();
  list.append(...reader.listed.slice(drawn, drawn + LIST_PART).map(listItem));
  if (list.childElementCount < reader.listed.length) listEnd.observe(list.lastElementChild);
}

/** Brings the list and the marks into line with the filters. */
function refresh() {
  const query = byId('search').value.trim().toLowerCase();
  reader.listed = reader.sentences.filter((sentence) => {
    const passes = passesFilters(sentence, query);
    sentence.mark.classList.toggle('listed', passes);
    return passes;
  });
  if (!reader.blind && byId('order').value === 'worst') reader.listed.sort(worstFirst);
  const count = plural(reader.listed.length, 'sentence');
  const allFindings = !reader.levels.has('supported') && !reader.levels.has('skipped');
  byId('listed').textContent =
    reader.blind ? `${count} to label` : allFindings ? `${count} to look at` : count;
  byId('findings').replaceChildren();
  extendList();
  showSelection();
}

/** The reader's word stands beside the judge's, so that the list keeps still during a review. */
function showLabels(sentence) {
  const choices = sentence.citations.map(choiceOf);
  const accepted = choices.includes(CHOICES[0]);
  const rejected = choices.length > 0 && choices.every(Boolean);
  for (const element of [sentence.mark, sentence.item].filter(Boolean)) {
    element.classList.toggle('accepted', accepted);
    element.classList.toggle('rejected', rejected && !accepted);
  }
}

function showSelection() {
  const {selected, listed, blind, current} = reader;
  document.body.classList.toggle('selecting', Boolean(selected));
  byId('panel').hidden = !selected;
  if (!selected) return;
  const place = listed.indexOf(selected) + 1;
  byId('position').textContent = [
    place && `${number(place)} of ${number(listed.length)}`,
    selected.line && `line ${selected.line}`,
  ].filter(Boolean).join(' · ');
  byId('previous').disabled = !neighbour(-1);
  byId('next').disabled = !neighbour(1);
  const state = {blind, current, onFocus: markCitation, onLabel: label};
  setChildren(byId('evidence'), evidenceOf(selected, state));
}

/** `sentence` is undefined to go back to the list. */
function select(sentence, current = 0) {
  reader.selected?.mark.classList.remove('selected');
  Object.assign(reader, {selected: sentence, current});
  showSelection();
  if (!sentence) return;
  sentence.mark.classList.add('selected');
  sentence.mark.focus({preventScroll: true});
  sentence.mark.scrollIntoView({block: 'nearest', inline: 'nearest'});
  byId('evidence').scrollTop = 0;
  if (current) {
    byId('evidence').querySelector('[aria-current=true]').scrollIntoView({block: 'nearest'});
  }
}

/** The sentence that a step of 1 or -1 leads to. From outside the list, it is the nearest in it. */
function neighbour(direction) {
  const {listed, selected} = reader;
  if (!selected) return listed.at(direction > 0 ? 0 : -1);
  if (listed.includes(selected)) return listed[listed.indexOf(selected) + direction];
  const distance = (sentence) => (sentence.index - selected.index) * direction;
  return listed.filter((other) => distance(other) > 0).sort((a, b) => distance(a) - distance(b))[0];
}

function step(direction) {
  const sentence = neighbour(direction);
  if (sentence) select(sentence);
}

/** Draws nothing anew, which would swallow the click or the selection of text under way. */
function markCitation(index) {
  reader.current = index;
  byId('evidence').querySelectorAll('.source').forEach((card, i) => {
    card.setAttribute('aria-current', i === index);
  });
}

function stepCitation(direction) {
  const index = reader.current + direction;
  if (reader.selected?.citations[index]) select(reader.selected, index);
}

/** Labels a citation of the selected sentence and moves on. Without a `choice`, clears its label. */
function label(index, choice) {
  const sentence = reader.selected;
  const id = sentence?.citations[index]?.id;
  if (!id) return;
  reader.undo.push({sentence, id, human: labels.get(id)});
  setLabel(id, choice && humanFor(sentence.citations[index], choice));
  showLabels(sentence);
  if (choice && sentence.citations[index + 1]) {
    select(sentence, index + 1);
  } else if (choice && neighbour(1)) {
    step(1);
  } else {
    select(sentence, index);
  }
}

function undoLabel() {
  if (!reader.undo.length) return;
  const {sentence, id, human} = reader.undo.pop();
  setLabel(id, human);
  showLabels(sentence);
  select(sentence, sentence.citations.findIndex((citation) => citation.id === id));
}

function preparePrint() {
  const items = reader.listed.map((sentence) => printedEvidenceOf(sentence, reader.blind));
  setChildren(byId('printed'), html('h2', {}, byId('listed').textContent), html('ol', {}, items));
}
