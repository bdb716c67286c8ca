import type { FlexibleSchema } from "ai";
import { oneLine } from "../agent/feedback.ts";
import type { AnswerCheck } from "../agent/options.ts";
import { messageOf, SetupError } from "../runtime/errors.ts";

/** A JSON Schema, or a schema of Zod or another library that the AI SDK takes. */
export type AnswerSchema<Answer> = FlexibleSchema<Answer> | Record<string, unknown>;

type Validate = (value: unknown) => Promise<{ value: unknown } | { problem: string }>;

const KEYWORDS = ["type", "properties", "items", "enum", "const", "anyOf", "oneOf", "allOf", "$ref", "required"];

async function compile(schema: AnswerSchema<unknown>): Promise<{ json: object; validate: Validate }> {
  const isObject = typeof schema === "object" && schema !== null;
  const library = typeof schema === "function" || (isObject && ("~standard" in schema || "jsonSchema" in schema));
  const own = library ? (await import("ai")).asSchema(schema as FlexibleSchema<unknown>) : undefined;
  const json = (await own?.jsonSchema) ?? schema;
  if (!own && !(isObject && KEYWORDS.some((keyword) => keyword in schema)))
    throw new SetupError('the schema is not a JSON Schema. Write one as {"type":"object","properties":{…}}');
  const { Validator } = await import("@cfworker/json-schema");
  const validator = new Validator(JSON.parse(JSON.stringify(json)), { shortCircuit: false });
  const validate: Validate = async (value) => {
    const result = await own?.validate?.(value);
    if (result) return result.success ? { value: result.value } : { problem: messageOf(result.error) };
    const { valid, errors } = validator.validate(value);
    const causes = errors.filter(({ keyword }) => !/^(properties|items|\$ref)$/.test(keyword));
    return valid ? { value } : { problem: causes.map((each) => `${each.instanceLocation}: ${each.error}`).join(" ") };
  };
  return { json, validate };
}

/** What the answer may mean: its JSON, with or without a fence, and otherwise the text itself. */
function readings(text: string): unknown[] {
  try {
    return [JSON.parse(/```(?:json)?\s*\n(.*?)```/s.exec(text)?.[1] ?? text), text];
  } catch {
    return [text];
  }
}

export async function answerCheck<Answer>(schema: AnswerSchema<Answer>): Promise<AnswerCheck<Answer>> {
  const { json, validate } = await compile(schema);
  const { $schema: _dialect, ...shown } = json as Record<string, unknown>;
  return {
    instruction: `Answer with JSON that fits this schema, on one line as done '{…}', or as a reply of its own: ${JSON.stringify(shown)}`,
    async check(text: string): ReturnType<AnswerCheck<Answer>["check"]> {
      const results = await Promise.all(readings(text).map(validate));
      const good = results.find((result) => "value" in result);
      if (good) return good as { value: Answer };
      const why = results.length > 1 ? (results[0] as { problem: string }).problem : "it is not JSON.";
      return {
        problem: `The answer does not fit the schema: ${oneLine(why, 1000)} Give it again; do not repeat the task.`,
      };
    },
  };
}
