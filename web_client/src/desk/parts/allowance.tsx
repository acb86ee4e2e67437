/** What is asked of one dancer. */

import type { Level, Limb } from "../../protocol";
import { spoken } from "../../words";
import { Segments } from "./controls";

const LEVELS: Level[] = ["beginner", "intermediate", "advanced"];
const LIMBS: Limb[] = ["left_arm", "right_arm", "left_leg", "right_leg"];

export interface Allowance {
  level: Level;
  left_out: Limb[];
}

export function AllowanceFields({ value, onChange }: { value: Allowance; onChange(value: Allowance): void }) {
  const { level, left_out } = value;
  const toggle = (limb: Limb) => LIMBS.filter((each) => left_out.includes(each) !== (each === limb));
  return (
    <>
      <div class="field">
        <span>Level: how closely she must match the teacher</span>
        <Segments
          label="Level"
          value={level}
          options={LEVELS.map((each) => [each, spoken(each)])}
          onChange={(level) => onChange({ level, left_out })}
        />
      </div>
      <div class="field">
        <span>Limbs left out of her score</span>
        <fieldset class="segments" aria-label="Limbs left out">
          {LIMBS.map((limb) => (
            <button
              type="button"
              aria-pressed={left_out.includes(limb)}
              disabled={left_out.length === LIMBS.length - 1 && !left_out.includes(limb)}
              onClick={() => onChange({ level, left_out: toggle(limb) })}
            >
              {spoken(limb)}
            </button>
          ))}
        </fieldset>
      </div>
    </>
  );
}
