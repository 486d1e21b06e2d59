// Which view is shown, and what keys and buttons do. "#3" is the third view.

const viewData = document.querySelectorAll('.view-data');
const onlyView = viewData.length === 1 && audit.overview?.all[0].reports < 2;
const startsInView = onlyView || (viewData.length === 1 && audit.blind);

function showMasthead(entry) {
  document.title = `${entry.name} · Citation audit`;
  byId('name').textContent = entry.name;
  setChildren(byId('about'), html('span.verdict', {}, entry.about), html('span', {}, entry.problem));
  if (audit.blind) return;
  setChildren(byId('checked'), 'Checked ', html('b', {}, withSeparators(entry.checked)));
  setChildren(byId('meter'), meter(entry));
}

function route() {
  const index = startsInView ? 0 : Number(location.hash.slice(1)) - 1;
  const inView = Boolean(viewData[index]);
  byId('reader').hidden = !inView;
  byId('overview').hidden = inView;
  byId('back').hidden = !inView || startsInView;
  document.body.classList.toggle('reading', inView);
  if (inView) {
    showMasthead(audit.views[index]);
    openReader(JSON.parse(viewData[index].textContent), audit.views[index]);
  } else {
    const reports = audit.overview?.all[0].reports ?? audit.views.length;
    showMasthead({...audit, name: plural(reports, 'report')});
    select(undefined);
    showOverview();
  }
  scrollTo(0, 0);
}

const isReading = () => !byId('reader').hidden;

function showBlindness() {
  document.body.classList.toggle('blind', reader.blind);
  byId('blind').setAttribute('aria-pressed', reader.blind);
  byId('blind').disabled = audit.blind;
}

function toggleBlind() {
  reader.blind = audit.blind || !reader.blind;
  showBlindness();
  if (isReading()) {
    reader.sentences.forEach(applyBlindness);
    reader.current = 0;
    refresh();
  } else {
    showOverview();
  }
}

const PAGE_KEYS = {
  s: () => byId('save').click(),
  b: toggleBlind,
  '?': () => byId('keys').showModal(),
};

const READER_KEYS = {
  j: () => step(1),
  k: () => step(-1),
  l: () => stepCitation(1),
  h: () => stepCitation(-1),
  u: undoLabel,
  '/': () => byId('search').focus(),
  Escape: () => select(undefined),
  ...Object.fromEntries(CHOICES.map((choice) => [choice.key, () => label(reader.current, choice)])),
};

/** The sentence of the document that an event took place in, if any. */
const sentenceOf = (event) =>
  reader.sentences[event.target.closest('[data-sentence]')?.dataset.sentence];

function actionFor(event) {
  const {key, target} = event;
  if (event.ctrlKey || event.metaKey || event.altKey || byId('keys').open) return undefined;
  if (target === byId('search')) {
    return ['Enter', 'Escape'].includes(key) && (() => target.blur());
  }
  if (['Enter', ' '].includes(key) && sentenceOf(event)) return () => select(sentenceOf(event));
  // A key held down must not label a run of pairs unseen.
  if (event.repeat && !'jk'.includes(key)) return undefined;
  return PAGE_KEYS[key] ?? (isReading() && READER_KEYS[key]);
}

addEventListener('keydown', (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

const BUTTONS = {
  blind: toggleBlind,
  save: saveLabels,
  help: PAGE_KEYS['?'],
  close: READER_KEYS.Escape,
  previous: READER_KEYS.k,
  next: READER_KEYS.j,
  document: (event) => sentenceOf(event) && select(sentenceOf(event)),
};
for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener('click', action);
byId('search').addEventListener('input', refresh);
byId('order').addEventListener('change', refresh);
wide.addEventListener('change', () => (byId('index').open = wide.matches));
addEventListener('beforeprint', preparePrint);
addEventListener('hashchange', route);

showBlindness();
showLabelCount();
route();
