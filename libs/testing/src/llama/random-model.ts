// A language model of random weights, in llama.cpp's GGUF format. A server needs some model before
// it will compile a schema.

const WIDTH = 32;
const ALIGNMENT = 32;
const TYPES = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const TOKEN_KINDS = { normal: 1, unknown: 2, control: 3, byte: 6 };

/** From this llama.cpp learns how the model calls a tool, and builds the grammar of such a call. */
const CHAT_TEMPLATE = `
{%- if tools %}<|im_start|>system
{% for tool in tools %}{{ tool | tojson }}
{% endfor %}<|im_end|>
{% endif %}
{%- for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or '' }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>
{%- endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

const bytesOf = (array) => Buffer.from(array.buffer);
const uint32 = (value) => bytesOf(Uint32Array.of(value));
const uint64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)));
const string = (text) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const float32 = (value) => bytesOf(Float32Array.of(value));
const writers = { uint32, int32: uint32, float32, bool: (value) => Buffer.of(value), string };

function field([key, type, value]) {
  const body = Array.isArray(value)
    ? [uint32(TYPES.array), uint32(TYPES[type]), uint64(value.length), ...value.map(writers[type])]
    : [uint32(TYPES[type]), writers[type](value)];
  return Buffer.concat([string(key), ...body]);
}

function vocabulary() {
  const hex = (byte) => byte.toString(16).toUpperCase().padStart(2, '0');
  return [
    ['<unk>', TOKEN_KINDS.unknown],
    ['<|im_start|>', TOKEN_KINDS.control],
    ['<|im_end|>', TOKEN_KINDS.control],
    ...Array.from({ length: 256 }, (_, byte) => [`<0x${hex(byte)}>`, TOKEN_KINDS.byte]),
    // How this kind of tokenizer writes a space.
    ['▁', TOKEN_KINDS.normal],
  ];
}

/** The bytes of the file: one layer, with a token for each byte. */
export function randomModel() {
  const tokens = vocabulary();
  const fields = [
    ['general.architecture', 'string', 'llama'],
    ['llama.context_length', 'uint32', 32_768],
    ['llama.embedding_length', 'uint32', WIDTH],
    ['llama.feed_forward_length', 'uint32', WIDTH],
    ['llama.block_count', 'uint32', 1],
    ['llama.attention.head_count', 'uint32', 1],
    ['llama.attention.layer_norm_rms_epsilon', 'float32', 1e-5],
    ['tokenizer.ggml.model', 'string', 'llama'],
    ['tokenizer.ggml.tokens', 'string', tokens.map(([text]) => text)],
    ['tokenizer.ggml.token_type', 'int32', tokens.map(([, kind]) => kind)],
    ['tokenizer.ggml.add_bos_token', 'bool', false],
    ['tokenizer.ggml.add_space_prefix', 'bool', false],
    ['tokenizer.chat_template', 'string', CHAT_TEMPLATE],
  ];
  const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  const shapes = {
    token_embd: [WIDTH, tokens.length],
    output_norm: [WIDTH],
    'blk.0.attn_norm': [WIDTH],
    'blk.0.ffn_norm': [WIDTH],
    ...Object.fromEntries(matrices.map((name) => [`blk.0.${name}`, [WIDTH, WIDTH]])),
  };

  let count = 0;
  const tensors = Object.entries(shapes).map(([name, shape]) => {
    const offset = count * Float32Array.BYTES_PER_ELEMENT;
    count += shape.reduce((a, b) => a * b);
    const layout = [uint32(shape.length), ...shape.map(uint64)];
    // Type 0 is float32.
    return Buffer.concat([string(`${name}.weight`), ...layout, uint32(0), uint64(offset)]);
  });
  const header = Buffer.concat([
    ...[Buffer.from('GGUF'), uint32(3), uint64(tensors.length), uint64(fields.length)],
    ...fields.map(field),
    ...tensors,
  ]);
  const padding = Buffer.alloc((ALIGNMENT - (header.length % ALIGNMENT)) % ALIGNMENT);
  const weights = Float32Array.from({ length: count }, () => (Math.random() - 0.5) / 10);
  return Buffer.concat([header, padding, bytesOf(weights)]);
}
