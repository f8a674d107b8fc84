import type { Static, TSchema } from "typebox";
import { Compile, Errors, type Validator } from "typebox/schema";
import { quote, TermcueError } from "./errors.js";

const validators = new WeakMap<TSchema, Validator>();

/** The message names the field and never its value, which could be a password. */
export function checked<Schema extends TSchema>(schema: Schema, value: unknown): Static<Schema> {
  const validator = validators.get(schema) ?? Compile(schema);
  validators.set(schema, validator);
  if (validator.Check(value)) return value as Static<Schema>;
  const fault = Errors(schema, value)[1].find(({ keyword }) => keyword !== "boolean");
  const path = fault?.instancePath.split("/").slice(-2).join(".");
  const field = path?.replace(/^(launch|condition|mouse|input)?\./, "") || "it";
  const extra = fault?.keyword === "additionalProperties" ? fault.params.additionalProperties : [];
  const known = fault?.instancePath === "" && "properties" in schema ? Object.keys(schema.properties as object) : [];
  const valid = known.length > 0 ? `; the valid ones are ${known.join(", ")}` : "";
  const cause =
    extra.length > 0 ? `there is no argument ${extra.map(quote).join(", ")}${valid}` : `${field} ${fault?.message}`;
  throw new TermcueError("invalidRequest", `Invalid request: ${cause}. Correct it and call again.`);
}
