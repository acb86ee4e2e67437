import { expect, test } from "vitest";
import { nameOf, Studio } from "../src/desk/live/studio";
import { distinct } from "../src/desk/words";
import type { FromServer } from "../src/protocol";

test("dancers are in order of station and number, whenever the stations are heard of", () => {
  const studio = new Studio();
  const see = (dancer: string) => studio.receive({ type: "pose", dancer } as FromServer);
  const stations = [
    { run: "a", name: "West", watchers: 0 },
    { run: "b", name: "East", watchers: 0 },
  ];
  see("a-1");
  see("b-10");
  studio.receive({ type: "attendance", time: 0, seq: 1, dancer: "", devices: [], stations });
  see("b-2");
  expect(studio.inOrder().map(nameOf)).toEqual(["Dancer 2 at East", "Dancer 10 at East", "Dancer 1 at West"]);
});

test("only lessons that share a title are shown with their names", () => {
  const titles = distinct(Object.entries({ salsa: "Salsa", tango: "Tango", "salsa-2": "Salsa" }));
  expect(titles.map(([, title]) => title)).toEqual(["Salsa (salsa)", "Tango", "Salsa (salsa-2)"]);
});
