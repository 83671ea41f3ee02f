import './fields.css';
import { type ComponentProps, type ReactNode, useId } from 'react';

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** Hides the label from all but screen readers, for a filter whose meaning is obvious. */
  bare?: boolean;
}

type FieldProps<Tag extends 'input' | 'textarea' | 'select', Value = string> = Labelled &
  Omit<ComponentProps<Tag>, 'value' | 'onChange'> & { value: Value; onChange: (value: Value) => void };

/** Labels by value. */
type Options<Value extends string> = Partial<Record<Value, string>>;

const entriesOf = <Value extends string>(options: Options<Value>) => Object.entries(options) as [Value, string][];

function Field({ label, hint, bare, children }: Labelled & { children: (id: string) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={bare ? 'unseen' : undefined}>
        {label}
      </label>
      {children(id)}
      {hint && <span className="muted small">{hint}</span>}
    </div>
  );
}

export function TextField({ label, hint, bare, onChange, ...rest }: FieldProps<'input'>) {
  return (
    <Field {...{ label, hint, bare }}>
      {(id) => <input id={id} autoComplete="off" onChange={({ target }) => onChange(target.value)} {...rest} />}
    </Field>
  );
}

export function TextArea({ label, hint, bare, onChange, ...rest }: FieldProps<'textarea'>) {
  return (
    <Field {...{ label, hint, bare }}>
      {(id) => <textarea id={id} rows={5} dir="auto" onChange={({ target }) => onChange(target.value)} {...rest} />}
    </Field>
  );
}

export function Select<Value extends string>({
  label,
  hint,
  bare,
  options,
  onChange,
  ...rest
}: FieldProps<'select', Value> & { options: Options<NoInfer<Value>> }) {
  return (
    <Field {...{ label, hint, bare }}>
      {(id) => (
        <select id={id} onChange={({ target }) => onChange(target.value as Value)} {...rest}>
          {entriesOf(options).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Switch({ label, value, onChange, ...rest }: Omit<FieldProps<'input', boolean>, 'hint' | 'bare'>) {
  return (
    <label className="switch">
      <input
        type="checkbox"
        role="switch"
        checked={value}
        onChange={({ target }) => onChange(target.checked)}
        {...rest}
      />
      {label}
    </label>
  );
}

interface TabsProps<Value extends string> {
  label: string;
  options: Options<NoInfer<Value>>;
  value: Value;
  onChange: (value: Value) => void;
}

/** One choice among a few. They are radio buttons, so the arrow keys work. */
export function Tabs<Value extends string>({ label, options, value, onChange }: TabsProps<Value>) {
  const name = useId();
  return (
    <div className="tabs" role="radiogroup" aria-label={label}>
      {entriesOf(options).map(([option, text]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </div>
  );
}

/** Submits on Enter in a line, and on Ctrl+Enter or ⌘+Enter in a text area. */
export function Form({ onSubmit, inline, children }: { onSubmit: () => void; inline?: boolean; children: ReactNode }) {
  return (
    <form
      className={inline ? 'form-inline' : 'stack'}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.querySelector<HTMLElement>('[type=submit]')?.click();
      }}
    >
      {children}
    </form>
  );
}
