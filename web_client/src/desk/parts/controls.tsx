/** The small parts that every view is made of. */

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { tone } from "../../palette";
import { whole } from "../../words";

interface Parent {
  children?: ComponentChildren;
}

export function Heading({ title, back, children }: Parent & { title: string; back?: [string, string] }) {
  return (
    <header class="heading">
      <div>
        {back && <a href={back[1]}>‹ {back[0]}</a>}
        <h1>{title}</h1>
      </div>
      <div class="row">{children}</div>
    </header>
  );
}

export function Panel({ title, about, tools, children }: Parent & PanelWords) {
  return (
    <section class="panel" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {about && <p class="quiet">{about}</p>}
        </div>
        {tools && <div class="row">{tools}</div>}
      </header>
      {children}
    </section>
  );
}
interface PanelWords {
  title: string;
  about?: string;
  tools?: ComponentChildren;
}

export function Empty({ title, children }: Parent & { title: string }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Table({ headings, children }: Parent & { headings: string[] }) {
  return (
    <table>
      <thead>
        <tr>
          {headings.map((heading) => (
            <th>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

export function Field({ label, children }: Parent & { label: string }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface Choosing<Value> {
  label: string;
  value: Value;
  options: (readonly [Value, string])[];
  onChange(value: Value): void;
}

export function Choice<Value>({ label, value, options, onChange }: Choosing<Value>) {
  return (
    <Field label={label}>
      <select
        aria-label={label}
        value={options.findIndex(([each]) => each === value)}
        onChange={(event) => onChange(options[event.currentTarget.selectedIndex][0])}
      >
        {options.map(([, text], index) => (
          <option value={index}>{text}</option>
        ))}
      </select>
    </Field>
  );
}

export function Segments<Value>({ label, value, options, onChange }: Choosing<Value>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([each, text]) => (
        <button type="button" aria-pressed={each === value} onClick={() => onChange(each)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

export function Switch({ on, onChange, children }: Parent & { on: boolean; onChange(on: boolean): void }) {
  return (
    <button type="button" role="switch" aria-checked={on} onClick={() => onChange(!on)}>
      {children}
    </button>
  );
}

export function Button(props: Parent & { kind?: string; disabled?: boolean; title?: string; onClick(): unknown }) {
  const { kind, ...rest } = props;
  return <button type="button" class={`button ${kind ?? ""}`} {...rest} />;
}

export function Score({ value, large }: { value: number | null | undefined; large?: boolean }) {
  return <b class={`score ${tone(value)} ${large ? "large" : ""}`}>{whole(value)}</b>;
}

interface Entering {
  label: string;
  value: string;
  onChange(value: string): unknown;
  placeholder?: string;
  list?: string;
  maxLength: number;
}

/** Text that is saved on Enter or on leaving it, and that news from the server does not overwrite meanwhile. */
export function Entry({ label, value, onChange, ...rest }: Entering) {
  const [draft, setDraft] = useState<string>();
  const save = async () => {
    if (draft !== undefined && draft.trim() !== value) await onChange(draft.trim());
    setDraft(undefined);
  };
  return (
    <input
      {...rest}
      type="text"
      aria-label={label}
      value={draft ?? value}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      onBlur={save}
    />
  );
}

export function Dialog({ title, onClose, children }: Parent & { title: string; onClose(): void }) {
  const element = useRef<HTMLDialogElement>(null);
  useEffect(() => element.current?.showModal(), []);
  return (
    <dialog ref={element} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <button type="button" class="close" aria-label="Close" onClick={onClose}>
        ✕
      </button>
    </dialog>
  );
}

/** A button for what cannot be undone. It says what will be lost, and asks first. */
export function Destroy({ label, what, onSure, children }: Parent & { label: string; what: string; onSure(): void }) {
  const [asking, ask] = useState(false);
  const sure = () => {
    ask(false);
    onSure();
  };
  return (
    <>
      <Button kind="danger" onClick={() => ask(true)}>
        {label}
      </Button>
      {asking && (
        <Dialog title={`${label} ${what}?`} onClose={() => ask(false)}>
          <p>{children}</p>
          <div class="row end">
            <Button onClick={() => ask(false)}>Keep</Button>
            <Button kind="primary danger" onClick={sure}>
              {label}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}

/** A form that hands over its fields by name, and stays on the page. */
export function Form({ onSubmit, children, row }: Parent & { onSubmit(fields: FormData): unknown; row?: boolean }) {
  return (
    <form
      class={row ? "row" : "stack"}
      onSubmit={async (event) => {
        event.preventDefault();
        const form = event.currentTarget;
        if (await onSubmit(new FormData(form))) form.reset();
      }}
    >
      {children}
    </form>
  );
}
