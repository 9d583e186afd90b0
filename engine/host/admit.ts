import { refuseAgent } from "../contract/access.ts";
import { parseInput } from "../contract/errors.ts";
import { operations, type Input, type OperationName, type Parsed } from "../contract/operations.ts";

/** An operation's input once it is checked, and known to be open to this caller. */
export function admit<Name extends OperationName>(name: Name, input: Input<Name>, isAgent: boolean): Parsed<Name> {
  const parsed = parseInput(operations[name].input, input) as Parsed<Name>;
  if (isAgent) refuseAgent(operations[name].access, parsed);
  return parsed;
}
