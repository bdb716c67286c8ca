const WIDTH = 32;
const ALIGNMENT = 32;
const TYPES = { u32: 4, i32: 5, f32: 6, text: 8, list: 9 };
const SPECIAL = ["<unk>", "<s>", "</s>"];

export const END_TOKEN = 2;
/** Each byte is a token. */
export const tokenOf = (char) => SPECIAL.length + char.charCodeAt(0);

const bytesOf = (array) => Buffer.from(array.buffer);
const u64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)));
const WRITE = {
  u32: (value) => bytesOf(Uint32Array.of(value)),
  i32: (value) => bytesOf(Int32Array.of(value)),
  f32: (value) => bytesOf(Float32Array.of(value)),
  text: (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]),
};

function setting([key, type, value]) {
  const head = Array.isArray(value)
    ? [WRITE.u32(TYPES.list), WRITE.u32(TYPES[type]), u64(value.length)]
    : [WRITE.u32(TYPES[type])];
  return [WRITE.text(key), ...head, ...[value].flat().map(WRITE[type])];
}

/** A one-layer Llama with random weights, as a GGUF file. It knows nothing, so only a grammar keeps it to the language. */
export function tinyModel(): Buffer {
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`);
  const tokens = [...SPECIAL, ...bytes];
  const settings = [
    ["general.architecture", "text", "llama"],
    ["llama.context_length", "u32", 2048],
    ["llama.embedding_length", "u32", WIDTH],
    ["llama.feed_forward_length", "u32", WIDTH],
    ["llama.block_count", "u32", 1],
    ["llama.attention.head_count", "u32", 1],
    ["llama.attention.layer_norm_rms_epsilon", "f32", 1e-5],
    ["tokenizer.ggml.model", "text", "llama"],
    ["tokenizer.ggml.tokens", "text", tokens],
    ["tokenizer.ggml.scores", "f32", tokens.map(() => 0)],
    // Unknown, control, control, and then bytes.
    ["tokenizer.ggml.token_type", "i32", [2, 3, 3, ...bytes.map(() => 6)]],
  ];
  const square = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"];
  const tensors = [
    ...["token_embd", "output"].map((name) => [name, [WIDTH, tokens.length]]),
    ...["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"].map((name) => [name, [WIDTH]]),
    ...square.map((name) => [`blk.0.${name}`, [WIDTH, WIDTH]]),
  ];
  let weights = 0;
  const places = tensors.flatMap(([name, shape]) => {
    const offset = u64(weights * 4);
    weights += shape.reduce((all, side) => all * side);
    return [WRITE.text(`${name}.weight`), WRITE.u32(shape.length), ...shape.map(u64), WRITE.u32(0), offset];
  });
  const counts = [u64(tensors.length), u64(settings.length)];
  const head = Buffer.concat([Buffer.from("GGUF"), WRITE.u32(3), ...counts, ...settings.flatMap(setting), ...places]);
  const padding = Buffer.alloc((ALIGNMENT - (head.length % ALIGNMENT)) % ALIGNMENT);
  return Buffer.concat([
    head,
    padding,
    bytesOf(Float32Array.from({ length: weights }, () => (Math.random() - 0.5) / 5)),
  ]);
}
