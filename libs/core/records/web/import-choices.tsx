import type { Input, Output } from '#portal/api';
import { Select, Switch, TextField, words } from '#portal/ui';
import type { Collection } from './record-form';

type Route = 'POST records/:bot/:collection/import';
export type Report = Output<Route>;
export type Choices = Omit<Input<Route>, 'bot' | 'collection' | 'name' | 'base64'>;

const labelled = (values: string[]) => Object.fromEntries(values.map((value) => [value, words(value)]));

/** All that the owner can decide about an import. Each control shows only where the file gives cause for it. */
export function ImportChoices({
  table,
  report,
  choices,
  onChange,
}: {
  table: Collection;
  report: Report;
  choices: Choices;
  onChange: (choices: Choices) => void;
}) {
  const choose = (other: Choices) => onChange({ ...choices, ...other });
  const fields = { '': 'Leave out', ...labelled([...table.fields.map(({ name }) => name), 'id', 'version']) };
  const toggle = (name: 'addOnly' | 'restoreRemoved' | 'skipBadRows', label: string, isUseful: boolean) =>
    (isUseful || name in choices) && (
      <Switch label={label} value={choices[name] ?? false} onChange={(on) => choose({ [name]: on })} />
    );

  return (
    <>
      {report.sheets.length > 1 && (
        <Select
          label="Sheet"
          options={Object.fromEntries(report.sheets.map((sheet) => [sheet, sheet]))}
          value={choices.sheet ?? report.sheet ?? ''}
          onChange={(sheet) => onChange({ sheet })}
        />
      )}
      <div className="import-columns" role="group" aria-label="Columns">
        {report.columns.map(({ heading, field }) => (
          <Select
            key={heading}
            label={heading}
            options={fields}
            value={choices.columns?.[heading] ?? field}
            onChange={(chosen) => choose({ columns: { ...choices.columns, [heading]: chosen } })}
          />
        ))}
      </div>
      {report.questions.map(({ about, field = '', text, options, answer }) => {
        const isDefault = about === 'defaults';
        const value = (isDefault ? choices.defaults?.[field] : choices[about]) ?? answer ?? '';
        const reply = (given: string) =>
          choose(isDefault ? { defaults: { ...choices.defaults, [field]: given } } : { [about]: given });
        if (options.length === 0) return <TextField key={text} label={text} value={value} onChange={reply} />;
        const offered = { ...(!value && { '': 'Choose…' }), ...labelled(options) };
        return <Select key={text} label={text} options={offered} value={value} onChange={reply} />;
      })}
      {toggle('addOnly', 'Add rows instead of matching them by name', report.changed.count + report.problems.count > 0)}
      {toggle('restoreRemoved', 'Bring back removed records', report.removed > 0)}
      {toggle(
        'skipBadRows',
        'Skip the rows with problems',
        report.problems.first.some(({ row }) => row > 0),
      )}
    </>
  );
}
