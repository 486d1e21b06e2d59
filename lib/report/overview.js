// Many reports: the rates, their charts, and a way into each report.

const CHARTED_RATES = ['link_works', 'relevant', 'fact_check'];
const TABLED_RATES = ['success', ...CHARTED_RATES, 'verified', 'coverage'];
const REPORTS_AT_FIRST = 200;

const modelOf = ({group}) => group['meta.model'];
const depthOf = ({group}) => group['meta.depth'];
const valueName = (value) =>
  (typeof value === 'string' ? value : value === null ? 'not given' : JSON.stringify(value));
const rateTitle = (name) => audit.overview.titles[name];

function section(title, note, ...children) {
  return html('section', {}, html('h2', {}, title), note && html('p.note', {}, note), children);
}

function table(headers, numbersFrom, rows) {
  const cell = (tag) => (content, i) => html(i < numbersFrom ? tag : `${tag}.number`, {}, content);
  return html('div.scroll', {}, html('table', {},
    html('thead', {}, html('tr', {}, headers.map(cell('th')))),
    html('tbody', {}, rows.map((row) => html('tr', {}, row.map(cell('td')))))));
}

function tile(name, rate) {
  return html('div.tile', {},
    html('h2', {}, rateTitle(name)),
    html('b', {}, rate.n ? percent(rate.rate, 1) : '–'),
    html('p', {}, html('span', {}, `${number(rate.k)} of ${number(rate.n)}`),
      html('span', {}, interval(rate))));
}

function groupTable(groups) {
  const fields = Object.keys(groups[0].group)
    .filter((field) => groups.some(({group}) => group[field] !== null));
  const names = fields.map((field) => capital(field.replace(/^meta\./, '')));
  const rateCell = (rate) => rate.n ?
    [html('b', {title: `${rate.k} of ${rate.n}`}, percent(rate.rate, 1)),
      html('small', {}, interval(rate))] :
    '–';
  return table([...names, 'Reports', 'Pairs', ...TABLED_RATES.map(rateTitle)], names.length,
    groups.map((group) => [
      ...fields.map((field) => valueName(group.group[field])),
      number(group.reports),
      number(group.pairs),
      ...TABLED_RATES.map((name) => rateCell(group[name])),
    ]));
}

function modelCharts(groups) {
  if (groups.every((group) => modelOf(group) === null)) return undefined;
  return section('By model', 'Each bar is a 95% interval.', html('div.charts', {},
    CHARTED_RATES.map((name) => chartByModel(rateTitle(name),
      groups.map((group) => ({name: valueName(modelOf(group)), rate: group[name]}))))));
}

function depthCharts(groups, models) {
  const depths = [...new Set(groups.map(depthOf).filter((depth) => depth !== null).map(valueName))]
    .sort((a, b) => a.localeCompare(b, 'en', {numeric: true}));
  if (depths.length < 2) return undefined;
  const key = (model, depth) => JSON.stringify([model, valueName(depth)]);
  const byValues = new Map(groups.map((group) => [key(modelOf(group), depthOf(group)), group]));
  const lines = (name) => models.map((model) => ({
    name: valueName(model),
    rates: depths.map((depth) => byValues.get(key(model, depth))?.[name]),
  }));
  return section('Against search depth', undefined,
    models.some((model) => model !== null) && legend(models.map(valueName)),
    html('div.charts', {},
      CHARTED_RATES.map((name) => chartByDepth(rateTitle(name), depths, lines(name)))));
}

function reportRow(entry) {
  const name = viewData.length ? html('a', {href: `#${entry.index + 1}`}, entry.name) : entry.name;
  const title = [name, html('small', {}, entry.problem ?? entry.about)];
  if (reader.blind) return [[name]];
  return [title, meter(entry), entry.checked,
    ...LEVELS.slice(0, -1).map((level) => number(entry.levels[level]))];
}

function reportTable(limit) {
  const entries = audit.views.map((entry, index) => ({...entry, index}));
  if (!reader.blind) {
    entries.sort((a, b) => b.levels.wrong - a.levels.wrong || b.levels.doubtful - a.levels.doubtful);
  }
  const levels = LEVELS.slice(0, -1).map((level) => [sign(level), ' ', capital(level)]);
  const headers = reader.blind ? ['Report'] : ['Report', 'Sentences', 'Checked', ...levels];
  const onclick = () => whole.replaceWith(reportTable(Infinity));
  const whole = section('Reports', !reader.blind && 'Those with the most wrong sentences are first.',
    table(headers, 2, entries.slice(0, limit).map(reportRow)),
    entries.length > limit && html('button.more', {onclick}, `Show all ${number(entries.length)}`));
  return whole;
}

function showOverview() {
  const {all, byModel, byDepth, chosen} = audit.overview ?? {};
  setChildren(byId('filters'), LEVELS.filter((level) => audit.levels?.[level]).map((level) =>
    html('span', {}, sign(level), ` ${capital(level)} `, html('b', {}, number(audit.levels[level])))));
  setChildren(byId('overview'),
    !reader.blind && [
      html('div.tiles', {},
        TABLED_RATES.slice(1).map((name) => tile(name, all[0][name]))),
      modelCharts(byModel),
      depthCharts(byDepth, byModel.map(modelOf)),
      (chosen ?? byDepth).length > 1 && section('Rates by group',
        'Pooled over pairs, with 95% intervals that allow for pairs clustering in reports.',
        groupTable(chosen ?? byDepth)),
    ],
    reportTable(REPORTS_AT_FIRST));
}
