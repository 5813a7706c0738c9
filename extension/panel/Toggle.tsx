import type { JSX } from "preact";

interface Props {
  name: string;
  isOn: boolean;
  label: string;
  detail: string;
  onChange: (isOn: boolean) => void;
}

export function Toggle({ name, isOn, label, detail, onChange }: Props): JSX.Element {
  return (
    <label class="toggle">
      <input type="checkbox" name={name} checked={isOn} data-saved={isOn} onChange={(): void => { onChange(!isOn); }} />
      <span>{label}<small>{detail}</small></span>
    </label>
  );
}
