// The reader's labels, by pair id.

const CHOICES = [
  {key: 'y', name: 'Supported', human: {fact: 1, relevance: 1}},
  {key: 'n', name: 'Not supported', human: {fact: 0, relevance: 1}},
  {key: 'o', name: 'Off topic', human: {fact: 0, relevance: 0}},
];

const labels = new Map(audit.labels);
let unsaved = false;

/** The choice that a citation's label amounts to, if it has one. */
function choiceOf(citation) {
  const human = labels.get(citation.id);
  if (human?.relevance === 0 && human.fact !== 1) return CHOICES[2];
  return CHOICES.find((choice) => choice.human.fact === human?.fact);
}

/** A page that nobody may have seen, such as a dead one, is not thereby on topic. */
const humanFor = (citation, choice) =>
  (choice.key === 'n' && !citation.excerpt ? {fact: 0} : choice.human);

/** `human` is undefined to remove the label. */
function setLabel(id, human) {
  if (human) {
    labels.set(id, human);
  } else {
    labels.delete(id);
  }
  unsaved = true;
  showLabelCount();
}

function showLabelCount() {
  const button = byId('save');
  button.textContent = labels.size ? `Save ${plural(labels.size, 'label')}` : 'Save labels';
  button.disabled = !labels.size && !unsaved;
  button.classList.toggle('primary', unsaved);
}

function saveLabels() {
  const lines = [...labels].map(([id, human]) => `${JSON.stringify({id, human})}\n`);
  const href = URL.createObjectURL(new Blob(lines, {type: 'application/x-ndjson'}));
  html('a', {href, download: 'labels.jsonl'}).click();
  unsaved = false;
  showLabelCount();
}

addEventListener('beforeunload', (event) => {
  if (unsaved) event.preventDefault();
});
