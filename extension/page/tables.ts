// Reads tables into rectangular rows.
import type { Table } from "../protocol.ts";
import { scopeName, textOf } from "./names.ts";

const tableSelector: string = "table, [role=table], [role=grid]";
const maxSpan: number = 100;

function rowsOf(table: Element): string[][] {
  const rows = Array.from(table.querySelectorAll("tr, [role=row]"))
    .filter((row: Element): boolean => row.closest(tableSelector) === table && row.checkVisibility());
  const grid = rows.map((): string[] => []);
  rows.forEach((row: Element, down: number): void => {
    let across = 0;
    for (const cell of row.querySelectorAll<HTMLTableCellElement>(":scope > :is(td, th), [role$=cell], [role$=header]")) {
      if (!cell.checkVisibility()) continue;
      while (grid[down]?.[across] !== undefined) across++;
      // A merged cell's text is repeated, so that every value stays under its heading.
      const [text, width] = [textOf(cell), Math.min(cell.colSpan || 1, maxSpan)];
      for (const line of grid.slice(down, down + (cell.rowSpan || 1))) {
        for (let column = across; column < across + width; column++) line[column] = text;
      }
    }
  });
  return grid.map((line: (string | undefined)[]): string[] => Array.from(line, (text: string | undefined): string => text ?? ""));
}

/** Tables that hold other tables are layout, and are left out. */
export function tables(): Table[] {
  return Array.from(document.querySelectorAll(tableSelector))
    .filter((table: Element): boolean => table.checkVisibility() && !table.querySelector(tableSelector))
    .map((table: Element): Table => ({ caption: scopeName(table, table.localName), rows: rowsOf(table) }));
}
