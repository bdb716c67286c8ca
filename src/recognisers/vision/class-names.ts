/** `metadata_props` of an ONNX model, and `key` and `value` of one of those. */
const [METADATA, KEY, VALUE] = [14, 1, 2];

/** The fields of a protobuf message that hold bytes. */
function* fieldsOf(message: Uint8Array): Generator<[field: number, bytes: Uint8Array]> {
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let byte = 128, scale = 1; byte > 127; scale *= 128) {
      byte = message[at++] ?? 0;
      value += (byte & 127) * scale;
    }
    return value;
  };
  while (at < message.length) {
    const tag = varint();
    const value = varint();
    if ((tag & 7) !== 2) continue;
    yield [tag >> 3, message.subarray(at, at + value)];
    at += value;
  }
}

/**
 * The class names in a model's metadata, which the runtime does not give out. Exporters write them as a Python
 * dictionary or list: `{0: 'person', 1: "men's room"}`.
 */
export function classNames(model: Uint8Array): string[] {
  const decoder = new TextDecoder();
  for (const [field, bytes] of fieldsOf(model)) {
    const entry = field === METADATA ? new Map(fieldsOf(bytes)) : undefined;
    if (!entry || decoder.decode(entry.get(KEY)) !== "names") continue;
    const names: string[] = [];
    const items = /(?:"?(\d{1,5})"?\s*:\s*)?(['"])((?:\\.|(?!\2).)*)\2/g;
    for (const [, index, , name = ""] of decoder.decode(entry.get(VALUE)).matchAll(items))
      names[index ? Number(index) : names.length] = name.replace(/\\(.)/g, "$1");
    return names;
  }
  return [];
}
