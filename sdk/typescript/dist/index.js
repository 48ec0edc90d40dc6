import {
  ABI_VERSION,
  CALLS,
  HASH_BYTES,
  LoggedFrame,
  MAX_VARINT_BYTES,
  NO_BYTES,
  REPLIES,
  Reader,
  Refusal,
  Writer,
  _checkOutputLength,
  _digestOutput,
  _hashOnce,
  abytes,
  aexists,
  ahash,
  anumber,
  aoutput,
  bytesToHex,
  clean,
  concat,
  concatBytes,
  decodeFrame,
  decodeOutcome,
  decodeSetup,
  encodeFrame,
  encodeSetup,
  fromUtf8,
  hashOf,
  hexToBytes,
  isBytes,
  randomBytes,
  sha256,
  sha512,
  toHex,
  toUtf8
} from "./shared.js";

// src/error.ts
var TickwardenError = class extends Error {
  name = "TickwardenError";
  code;
  constructor(code, message, options) {
    super(message, options);
    this.code = code;
  }
};
function suspension() {
  return new TickwardenError("suspended", "The match is suspended.");
}
function messageOf(thrown) {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
function asError(thrown, code, context) {
  if (thrown instanceof TickwardenError) return thrown;
  return new TickwardenError(code, `${context}: ${messageOf(thrown)}`, { cause: thrown });
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/is-message.js
function isMessage(arg, schema) {
  const isMessage2 = arg !== null && typeof arg == "object" && "$typeName" in arg && typeof arg.$typeName == "string";
  if (!isMessage2) {
    return false;
  }
  if (schema === void 0) {
    return true;
  }
  return schema.typeName === arg.$typeName;
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/descriptors.js
var ScalarType;
(function(ScalarType2) {
  ScalarType2[ScalarType2["DOUBLE"] = 1] = "DOUBLE";
  ScalarType2[ScalarType2["FLOAT"] = 2] = "FLOAT";
  ScalarType2[ScalarType2["INT64"] = 3] = "INT64";
  ScalarType2[ScalarType2["UINT64"] = 4] = "UINT64";
  ScalarType2[ScalarType2["INT32"] = 5] = "INT32";
  ScalarType2[ScalarType2["FIXED64"] = 6] = "FIXED64";
  ScalarType2[ScalarType2["FIXED32"] = 7] = "FIXED32";
  ScalarType2[ScalarType2["BOOL"] = 8] = "BOOL";
  ScalarType2[ScalarType2["STRING"] = 9] = "STRING";
  ScalarType2[ScalarType2["BYTES"] = 12] = "BYTES";
  ScalarType2[ScalarType2["UINT32"] = 13] = "UINT32";
  ScalarType2[ScalarType2["SFIXED32"] = 15] = "SFIXED32";
  ScalarType2[ScalarType2["SFIXED64"] = 16] = "SFIXED64";
  ScalarType2[ScalarType2["SINT32"] = 17] = "SINT32";
  ScalarType2[ScalarType2["SINT64"] = 18] = "SINT64";
})(ScalarType || (ScalarType = {}));

// ../../node_modules/@bufbuild/protobuf/dist/esm/wire/varint.js
function varint64read() {
  let lowBits = 0;
  let highBits = 0;
  for (let shift = 0; shift < 28; shift += 7) {
    let b = this.buf[this.pos++];
    lowBits |= (b & 127) << shift;
    if ((b & 128) == 0) {
      this.assertBounds();
      return [lowBits, highBits];
    }
  }
  let middleByte = this.buf[this.pos++];
  lowBits |= (middleByte & 15) << 28;
  highBits = (middleByte & 112) >> 4;
  if ((middleByte & 128) == 0) {
    this.assertBounds();
    return [lowBits, highBits];
  }
  for (let shift = 3; shift <= 31; shift += 7) {
    let b = this.buf[this.pos++];
    highBits |= (b & 127) << shift;
    if ((b & 128) == 0) {
      this.assertBounds();
      return [lowBits, highBits];
    }
  }
  throw new Error("invalid varint");
}
function varint64write(lo, hi, bytes) {
  for (let i2 = 0; i2 < 28; i2 = i2 + 7) {
    const shift = lo >>> i2;
    const hasNext = !(shift >>> 7 == 0 && hi == 0);
    const byte = (hasNext ? shift | 128 : shift) & 255;
    bytes.push(byte);
    if (!hasNext) {
      return;
    }
  }
  const splitBits = lo >>> 28 & 15 | (hi & 7) << 4;
  const hasMoreBits = !(hi >> 3 == 0);
  bytes.push((hasMoreBits ? splitBits | 128 : splitBits) & 255);
  if (!hasMoreBits) {
    return;
  }
  for (let i2 = 3; i2 < 31; i2 = i2 + 7) {
    const shift = hi >>> i2;
    const hasNext = !(shift >>> 7 == 0);
    const byte = (hasNext ? shift | 128 : shift) & 255;
    bytes.push(byte);
    if (!hasNext) {
      return;
    }
  }
  bytes.push(hi >>> 31 & 1);
}
var TWO_PWR_32_DBL = 4294967296;
function int64FromString(dec) {
  const minus = dec[0] === "-";
  if (minus) {
    dec = dec.slice(1);
  }
  const base = 1e6;
  let lowBits = 0;
  let highBits = 0;
  function add1e6digit(begin, end) {
    const digit1e6 = Number(dec.slice(begin, end));
    highBits *= base;
    lowBits = lowBits * base + digit1e6;
    if (lowBits >= TWO_PWR_32_DBL) {
      highBits = highBits + (lowBits / TWO_PWR_32_DBL | 0);
      lowBits = lowBits % TWO_PWR_32_DBL;
    }
  }
  add1e6digit(-24, -18);
  add1e6digit(-18, -12);
  add1e6digit(-12, -6);
  add1e6digit(-6);
  return minus ? negate(lowBits, highBits) : newBits(lowBits, highBits);
}
function int64ToString(lo, hi) {
  let bits2 = newBits(lo, hi);
  const negative = bits2.hi & 2147483648;
  if (negative) {
    bits2 = negate(bits2.lo, bits2.hi);
  }
  const result = uInt64ToString(bits2.lo, bits2.hi);
  return negative ? "-" + result : result;
}
function uInt64ToString(lo, hi) {
  ({ lo, hi } = toUnsigned(lo, hi));
  if (hi <= 2097151) {
    return String(TWO_PWR_32_DBL * hi + lo);
  }
  const low = lo & 16777215;
  const mid = (lo >>> 24 | hi << 8) & 16777215;
  const high = hi >> 16 & 65535;
  let digitA = low + mid * 6777216 + high * 6710656;
  let digitB = mid + high * 8147497;
  let digitC = high * 2;
  const base = 1e7;
  if (digitA >= base) {
    digitB += Math.floor(digitA / base);
    digitA %= base;
  }
  if (digitB >= base) {
    digitC += Math.floor(digitB / base);
    digitB %= base;
  }
  return digitC.toString() + decimalFrom1e7WithLeadingZeros(digitB) + decimalFrom1e7WithLeadingZeros(digitA);
}
function toUnsigned(lo, hi) {
  return { lo: lo >>> 0, hi: hi >>> 0 };
}
function newBits(lo, hi) {
  return { lo: lo | 0, hi: hi | 0 };
}
function negate(lowBits, highBits) {
  highBits = ~highBits;
  if (lowBits) {
    lowBits = ~lowBits + 1;
  } else {
    highBits += 1;
  }
  return newBits(lowBits, highBits);
}
var decimalFrom1e7WithLeadingZeros = (digit1e7) => {
  const partial = String(digit1e7);
  return "0000000".slice(partial.length) + partial;
};
function varint32write(value, bytes) {
  if (value >= 0) {
    while (value > 127) {
      bytes.push(value & 127 | 128);
      value = value >>> 7;
    }
    bytes.push(value);
  } else {
    for (let i2 = 0; i2 < 9; i2++) {
      bytes.push(value & 127 | 128);
      value = value >> 7;
    }
    bytes.push(1);
  }
}
function varint32read() {
  let b = this.buf[this.pos++];
  let result = b & 127;
  if ((b & 128) == 0) {
    this.assertBounds();
    return result;
  }
  b = this.buf[this.pos++];
  result |= (b & 127) << 7;
  if ((b & 128) == 0) {
    this.assertBounds();
    return result;
  }
  b = this.buf[this.pos++];
  result |= (b & 127) << 14;
  if ((b & 128) == 0) {
    this.assertBounds();
    return result;
  }
  b = this.buf[this.pos++];
  result |= (b & 127) << 21;
  if ((b & 128) == 0) {
    this.assertBounds();
    return result;
  }
  b = this.buf[this.pos++];
  result |= (b & 15) << 28;
  for (let readBytes = 5; (b & 128) !== 0 && readBytes < 10; readBytes++)
    b = this.buf[this.pos++];
  if ((b & 128) != 0)
    throw new Error("invalid varint");
  this.assertBounds();
  return result >>> 0;
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/proto-int64.js
var protoInt64 = /* @__PURE__ */ makeInt64Support();
function makeInt64Support() {
  const dv = new DataView(new ArrayBuffer(8));
  const ok = typeof BigInt === "function" && typeof dv.getBigInt64 === "function" && typeof dv.getBigUint64 === "function" && typeof dv.setBigInt64 === "function" && typeof dv.setBigUint64 === "function" && (!!globalThis.Deno || !!globalThis.Bun || typeof process != "object" || typeof process.env != "object" || process.env.BUF_BIGINT_DISABLE !== "1");
  if (ok) {
    const MIN = BigInt("-9223372036854775808");
    const MAX = BigInt("9223372036854775807");
    const UMIN = BigInt("0");
    const UMAX = BigInt("18446744073709551615");
    return {
      zero: BigInt(0),
      supported: true,
      parse(value) {
        const bi = typeof value == "bigint" ? value : BigInt(value);
        if (bi > MAX || bi < MIN) {
          throw new Error(`invalid int64: ${value}`);
        }
        return bi;
      },
      uParse(value) {
        const bi = typeof value == "bigint" ? value : BigInt(value);
        if (bi > UMAX || bi < UMIN) {
          throw new Error(`invalid uint64: ${value}`);
        }
        return bi;
      },
      enc(value) {
        dv.setBigInt64(0, this.parse(value), true);
        return {
          lo: dv.getInt32(0, true),
          hi: dv.getInt32(4, true)
        };
      },
      uEnc(value) {
        dv.setBigInt64(0, this.uParse(value), true);
        return {
          lo: dv.getInt32(0, true),
          hi: dv.getInt32(4, true)
        };
      },
      dec(lo, hi) {
        dv.setInt32(0, lo, true);
        dv.setInt32(4, hi, true);
        return dv.getBigInt64(0, true);
      },
      uDec(lo, hi) {
        dv.setInt32(0, lo, true);
        dv.setInt32(4, hi, true);
        return dv.getBigUint64(0, true);
      }
    };
  }
  return {
    zero: "0",
    supported: false,
    parse(value) {
      if (typeof value != "string") {
        value = value.toString();
      }
      assertInt64String(value);
      return value;
    },
    uParse(value) {
      if (typeof value != "string") {
        value = value.toString();
      }
      assertUInt64String(value);
      return value;
    },
    enc(value) {
      if (typeof value != "string") {
        value = value.toString();
      }
      assertInt64String(value);
      return int64FromString(value);
    },
    uEnc(value) {
      if (typeof value != "string") {
        value = value.toString();
      }
      assertUInt64String(value);
      return int64FromString(value);
    },
    dec(lo, hi) {
      return int64ToString(lo, hi);
    },
    uDec(lo, hi) {
      return uInt64ToString(lo, hi);
    }
  };
}
function assertInt64String(value) {
  if (!/^-?[0-9]+$/.test(value)) {
    throw new Error("invalid int64: " + value);
  }
}
function assertUInt64String(value) {
  if (!/^[0-9]+$/.test(value)) {
    throw new Error("invalid uint64: " + value);
  }
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/reflect/scalar.js
function scalarZeroValue(type, longAsString) {
  switch (type) {
    case ScalarType.STRING:
      return "";
    case ScalarType.BOOL:
      return false;
    case ScalarType.DOUBLE:
    case ScalarType.FLOAT:
      return 0;
    case ScalarType.INT64:
    case ScalarType.UINT64:
    case ScalarType.SFIXED64:
    case ScalarType.FIXED64:
    case ScalarType.SINT64:
      return longAsString ? "0" : protoInt64.zero;
    case ScalarType.BYTES:
      return new Uint8Array(0);
    default:
      return 0;
  }
}
function isScalarZeroValue(type, value) {
  switch (type) {
    case ScalarType.BOOL:
      return value === false;
    case ScalarType.STRING:
      return value === "";
    case ScalarType.BYTES:
      return value instanceof Uint8Array && !value.byteLength;
    case ScalarType.DOUBLE:
    case ScalarType.FLOAT:
      return Object.is(value, 0);
    default:
      return value == 0;
  }
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/reflect/unsafe.js
var IMPLICIT = 2;
var unsafeLocal = /* @__PURE__ */ Symbol.for("reflect unsafe local");
function unsafeOneofCase(target, oneof) {
  const c = target[oneof.localName].case;
  if (c === void 0) {
    return c;
  }
  return oneof.fields.find((f) => f.localName === c);
}
function unsafeIsSet(target, field) {
  const name = field.localName;
  if (field.oneof) {
    return target[field.oneof.localName].case === name;
  }
  if (field.presence != IMPLICIT) {
    return target[name] !== void 0 && Object.prototype.hasOwnProperty.call(target, name);
  }
  switch (field.fieldKind) {
    case "list":
      return target[name].length > 0;
    case "map":
      return Object.keys(target[name]).length > 0;
    case "scalar":
      return !isScalarZeroValue(field.scalar, target[name]);
    case "enum":
      return target[name] !== field.enum.values[0].number;
  }
  throw new Error("message field with implicit presence");
}
function unsafeIsSetExplicit(target, localName) {
  return Object.prototype.hasOwnProperty.call(target, localName) && target[localName] !== void 0;
}
function unsafeGet(target, field) {
  if (field.oneof) {
    const oneof = target[field.oneof.localName];
    if (oneof.case === field.localName) {
      return oneof.value;
    }
    return void 0;
  }
  return target[field.localName];
}
function unsafeSet(target, field, value) {
  if (field.oneof) {
    target[field.oneof.localName] = {
      case: field.localName,
      value
    };
  } else {
    target[field.localName] = value;
  }
}
function unsafeClear(target, field) {
  const name = field.localName;
  if (field.oneof) {
    const oneofLocalName = field.oneof.localName;
    if (target[oneofLocalName].case === name) {
      target[oneofLocalName] = { case: void 0 };
    }
  } else if (field.presence != IMPLICIT) {
    delete target[name];
  } else {
    switch (field.fieldKind) {
      case "map":
        target[name] = {};
        break;
      case "list":
        target[name] = [];
        break;
      case "enum":
        target[name] = field.enum.values[0].number;
        break;
      case "scalar":
        target[name] = scalarZeroValue(field.scalar, field.longAsString);
        break;
    }
  }
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/reflect/guard.js
function isObject(arg) {
  return arg !== null && typeof arg == "object" && !Array.isArray(arg);
}
function isReflectList(arg, field) {
  var _a2, _b2, _c, _d;
  if (isObject(arg) && unsafeLocal in arg && "add" in arg && "field" in arg && typeof arg.field == "function") {
    if (field !== void 0) {
      const a = field;
      const b = arg.field();
      return a.listKind == b.listKind && a.scalar === b.scalar && ((_a2 = a.message) === null || _a2 === void 0 ? void 0 : _a2.typeName) === ((_b2 = b.message) === null || _b2 === void 0 ? void 0 : _b2.typeName) && ((_c = a.enum) === null || _c === void 0 ? void 0 : _c.typeName) === ((_d = b.enum) === null || _d === void 0 ? void 0 : _d.typeName);
    }
    return true;
  }
  return false;
}
function isReflectMap(arg, field) {
  var _a2, _b2, _c, _d;
  if (isObject(arg) && unsafeLocal in arg && "has" in arg && "field" in arg && typeof arg.field == "function") {
    if (field !== void 0) {
      const a = field, b = arg.field();
      return a.mapKey === b.mapKey && a.mapKind == b.mapKind && a.scalar === b.scalar && ((_a2 = a.message) === null || _a2 === void 0 ? void 0 : _a2.typeName) === ((_b2 = b.message) === null || _b2 === void 0 ? void 0 : _b2.typeName) && ((_c = a.enum) === null || _c === void 0 ? void 0 : _c.typeName) === ((_d = b.enum) === null || _d === void 0 ? void 0 : _d.typeName);
    }
    return true;
  }
  return false;
}
function isReflectMessage(arg, messageDesc2) {
  return isObject(arg) && unsafeLocal in arg && "desc" in arg && isObject(arg.desc) && arg.desc.kind === "message" && (messageDesc2 === void 0 || arg.desc.typeName == messageDesc2.typeName);
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/wkt/wrappers.js
function isWrapper(arg) {
  return isWrapperTypeName(arg.$typeName);
}
function isWrapperDesc(messageDesc2) {
  const f = messageDesc2.fields[0];
  return isWrapperTypeName(messageDesc2.typeName) && f !== void 0 && f.fieldKind == "scalar" && f.name == "value" && f.number == 1;
}
function isWrapperTypeName(name) {
  return name.startsWith("google.protobuf.") && [
    "DoubleValue",
    "FloatValue",
    "Int64Value",
    "UInt64Value",
    "Int32Value",
    "UInt32Value",
    "BoolValue",
    "StringValue",
    "BytesValue"
  ].includes(name.substring(16));
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/create.js
var EDITION_PROTO3 = 999;
var EDITION_PROTO2 = 998;
var IMPLICIT2 = 2;
function create(schema, init) {
  if (isMessage(init, schema)) {
    return init;
  }
  const message = createZeroMessage(schema);
  if (init !== void 0) {
    initMessage(schema, message, init);
  }
  return message;
}
function initMessage(messageDesc2, message, init) {
  for (const member of messageDesc2.members) {
    let value = init[member.localName];
    if (value == null) {
      continue;
    }
    let field;
    if (member.kind == "oneof") {
      const oneofField = unsafeOneofCase(init, member);
      if (!oneofField) {
        continue;
      }
      field = oneofField;
      value = unsafeGet(init, oneofField);
    } else {
      field = member;
    }
    switch (field.fieldKind) {
      case "message":
        value = toMessage(field, value);
        break;
      case "scalar":
        value = initScalar(field, value);
        break;
      case "list":
        value = initList(field, value);
        break;
      case "map":
        value = initMap(field, value);
        break;
    }
    unsafeSet(message, field, value);
  }
  return message;
}
function initScalar(field, value) {
  if (field.scalar == ScalarType.BYTES) {
    return toU8Arr(value);
  }
  return value;
}
function initMap(field, value) {
  if (isObject(value)) {
    if (field.scalar == ScalarType.BYTES) {
      return convertObjectValues(value, toU8Arr);
    }
    if (field.mapKind == "message") {
      return convertObjectValues(value, (val) => toMessage(field, val));
    }
  }
  return value;
}
function initList(field, value) {
  if (Array.isArray(value)) {
    if (field.scalar == ScalarType.BYTES) {
      return value.map(toU8Arr);
    }
    if (field.listKind == "message") {
      return value.map((item) => toMessage(field, item));
    }
  }
  return value;
}
function toMessage(field, value) {
  if (field.fieldKind == "message" && !field.oneof && isWrapperDesc(field.message)) {
    return initScalar(field.message.fields[0], value);
  }
  if (isObject(value)) {
    if (field.message.typeName == "google.protobuf.Struct" && field.parent.typeName !== "google.protobuf.Value") {
      return value;
    }
    if (!isMessage(value, field.message)) {
      return create(field.message, value);
    }
  }
  return value;
}
function toU8Arr(value) {
  return Array.isArray(value) ? new Uint8Array(value) : value;
}
function convertObjectValues(obj, fn) {
  const ret = {};
  for (const entry of Object.entries(obj)) {
    ret[entry[0]] = fn(entry[1]);
  }
  return ret;
}
var tokenZeroMessageField = /* @__PURE__ */ Symbol();
var messagePrototypes = /* @__PURE__ */ new WeakMap();
function createZeroMessage(desc) {
  let msg;
  if (!needsPrototypeChain(desc)) {
    msg = {
      $typeName: desc.typeName
    };
    for (const member of desc.members) {
      if (member.kind == "oneof" || member.presence == IMPLICIT2) {
        msg[member.localName] = createZeroField(member);
      }
    }
  } else {
    const cached = messagePrototypes.get(desc);
    let prototype;
    let members;
    if (cached) {
      ({ prototype, members } = cached);
    } else {
      prototype = {};
      members = /* @__PURE__ */ new Set();
      for (const member of desc.members) {
        if (member.kind == "oneof") {
          continue;
        }
        if (member.fieldKind != "scalar" && member.fieldKind != "enum") {
          continue;
        }
        if (member.presence == IMPLICIT2) {
          continue;
        }
        members.add(member);
        prototype[member.localName] = createZeroField(member);
      }
      messagePrototypes.set(desc, { prototype, members });
    }
    msg = Object.create(prototype);
    msg.$typeName = desc.typeName;
    for (const member of desc.members) {
      if (members.has(member)) {
        continue;
      }
      if (member.kind == "field") {
        if (member.fieldKind == "message") {
          continue;
        }
        if (member.fieldKind == "scalar" || member.fieldKind == "enum") {
          if (member.presence != IMPLICIT2) {
            continue;
          }
        }
      }
      msg[member.localName] = createZeroField(member);
    }
  }
  return msg;
}
function needsPrototypeChain(desc) {
  switch (desc.file.edition) {
    case EDITION_PROTO3:
      return false;
    case EDITION_PROTO2:
      return true;
    default:
      return desc.fields.some((f) => f.presence != IMPLICIT2 && f.fieldKind != "message" && !f.oneof);
  }
}
function createZeroField(field) {
  if (field.kind == "oneof") {
    return { case: void 0 };
  }
  if (field.fieldKind == "list") {
    return [];
  }
  if (field.fieldKind == "map") {
    return {};
  }
  if (field.fieldKind == "message") {
    return tokenZeroMessageField;
  }
  const defaultValue = field.getDefaultValue();
  if (defaultValue !== void 0) {
    return field.fieldKind == "scalar" && field.longAsString ? defaultValue.toString() : defaultValue;
  }
  return field.fieldKind == "scalar" ? scalarZeroValue(field.scalar, field.longAsString) : field.enum.values[0].number;
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/reflect/error.js
var FieldError = class extends Error {
  constructor(fieldOrOneof, message, name = "FieldValueInvalidError") {
    super(message);
    this.name = name;
    this.field = () => fieldOrOneof;
  }
};

// ../../node_modules/@bufbuild/protobuf/dist/esm/wire/text-encoding.js
var symbol = /* @__PURE__ */ Symbol.for("@bufbuild/protobuf/text-encoding");
function getTextEncoding() {
  if (globalThis[symbol] == void 0) {
    const te = new globalThis.TextEncoder();
    const td2 = new globalThis.TextDecoder();
    let tdStrict;
    globalThis[symbol] = {
      encodeUtf8(text) {
        return te.encode(text);
      },
      decodeUtf8(bytes, strict) {
        if (strict) {
          if (tdStrict === void 0) {
            tdStrict = new globalThis.TextDecoder("utf-8", { fatal: true });
          }
          return tdStrict.decode(bytes);
        }
        return td2.decode(bytes);
      },
      checkUtf8(text) {
        try {
          encodeURIComponent(text);
          return true;
        } catch (_) {
          return false;
        }
      }
    };
  }
  return globalThis[symbol];
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/wire/binary-encoding.js
var WireType;
(function(WireType2) {
  WireType2[WireType2["Varint"] = 0] = "Varint";
  WireType2[WireType2["Bit64"] = 1] = "Bit64";
  WireType2[WireType2["LengthDelimited"] = 2] = "LengthDelimited";
  WireType2[WireType2["StartGroup"] = 3] = "StartGroup";
  WireType2[WireType2["EndGroup"] = 4] = "EndGroup";
  WireType2[WireType2["Bit32"] = 5] = "Bit32";
})(WireType || (WireType = {}));
var FLOAT32_MAX = 34028234663852886e22;
var FLOAT32_MIN = -34028234663852886e22;
var UINT32_MAX = 4294967295;
var INT32_MAX = 2147483647;
var INT32_MIN = -2147483648;
var BinaryWriter = class {
  constructor(encodeUtf8 = getTextEncoding().encodeUtf8) {
    this.encodeUtf8 = encodeUtf8;
    this.stack = [];
    this.chunks = [];
    this.buf = [];
  }
  /**
   * Return all bytes written and reset this writer.
   */
  finish() {
    if (this.buf.length) {
      this.chunks.push(new Uint8Array(this.buf));
      this.buf = [];
    }
    let len = 0;
    for (let i2 = 0; i2 < this.chunks.length; i2++)
      len += this.chunks[i2].length;
    let bytes = new Uint8Array(len);
    let offset = 0;
    for (let i2 = 0; i2 < this.chunks.length; i2++) {
      bytes.set(this.chunks[i2], offset);
      offset += this.chunks[i2].length;
    }
    this.chunks = [];
    return bytes;
  }
  /**
   * Start a new fork for length-delimited data like a message
   * or a packed repeated field.
   *
   * Must be joined later with `join()`.
   */
  fork() {
    this.stack.push({ chunks: this.chunks, buf: this.buf });
    this.chunks = [];
    this.buf = [];
    return this;
  }
  /**
   * Join the last fork. Write its length and bytes, then
   * return to the previous state.
   */
  join() {
    let chunk = this.finish();
    let prev = this.stack.pop();
    if (!prev)
      throw new Error("invalid state, fork stack empty");
    this.chunks = prev.chunks;
    this.buf = prev.buf;
    this.uint32(chunk.byteLength);
    return this.raw(chunk);
  }
  /**
   * Writes a tag (field number and wire type).
   *
   * Equivalent to `uint32( (fieldNo << 3 | type) >>> 0 )`.
   *
   * Generated code should compute the tag ahead of time and call `uint32()`.
   */
  tag(fieldNo, type) {
    return this.uint32((fieldNo << 3 | type) >>> 0);
  }
  /**
   * Write a chunk of raw bytes.
   */
  raw(chunk) {
    if (this.buf.length) {
      this.chunks.push(new Uint8Array(this.buf));
      this.buf = [];
    }
    this.chunks.push(chunk);
    return this;
  }
  /**
   * Write a `uint32` value, an unsigned 32 bit varint.
   */
  uint32(value) {
    assertUInt32(value);
    while (value > 127) {
      this.buf.push(value & 127 | 128);
      value = value >>> 7;
    }
    this.buf.push(value);
    return this;
  }
  /**
   * Write a `int32` value, a signed 32 bit varint.
   */
  int32(value) {
    assertInt32(value);
    varint32write(value, this.buf);
    return this;
  }
  /**
   * Write a `bool` value, a varint.
   */
  bool(value) {
    this.buf.push(value ? 1 : 0);
    return this;
  }
  /**
   * Write a `bytes` value, length-delimited arbitrary data.
   */
  bytes(value) {
    this.uint32(value.byteLength);
    return this.raw(value);
  }
  /**
   * Write a `string` value, length-delimited data converted to UTF-8 text.
   */
  string(value) {
    let chunk = this.encodeUtf8(value);
    this.uint32(chunk.byteLength);
    return this.raw(chunk);
  }
  /**
   * Write a `float` value, 32-bit floating point number.
   */
  float(value) {
    assertFloat32(value);
    let chunk = new Uint8Array(4);
    new DataView(chunk.buffer).setFloat32(0, value, true);
    return this.raw(chunk);
  }
  /**
   * Write a `double` value, a 64-bit floating point number.
   */
  double(value) {
    let chunk = new Uint8Array(8);
    new DataView(chunk.buffer).setFloat64(0, value, true);
    return this.raw(chunk);
  }
  /**
   * Write a `fixed32` value, an unsigned, fixed-length 32-bit integer.
   */
  fixed32(value) {
    assertUInt32(value);
    let chunk = new Uint8Array(4);
    new DataView(chunk.buffer).setUint32(0, value, true);
    return this.raw(chunk);
  }
  /**
   * Write a `sfixed32` value, a signed, fixed-length 32-bit integer.
   */
  sfixed32(value) {
    assertInt32(value);
    let chunk = new Uint8Array(4);
    new DataView(chunk.buffer).setInt32(0, value, true);
    return this.raw(chunk);
  }
  /**
   * Write a `sint32` value, a signed, zigzag-encoded 32-bit varint.
   */
  sint32(value) {
    assertInt32(value);
    value = (value << 1 ^ value >> 31) >>> 0;
    varint32write(value, this.buf);
    return this;
  }
  /**
   * Write a `sfixed64` value, a signed, fixed-length 64-bit integer.
   */
  sfixed64(value) {
    let chunk = new Uint8Array(8), view = new DataView(chunk.buffer), tc = protoInt64.enc(value);
    view.setInt32(0, tc.lo, true);
    view.setInt32(4, tc.hi, true);
    return this.raw(chunk);
  }
  /**
   * Write a `fixed64` value, an unsigned, fixed-length 64 bit integer.
   */
  fixed64(value) {
    let chunk = new Uint8Array(8), view = new DataView(chunk.buffer), tc = protoInt64.uEnc(value);
    view.setInt32(0, tc.lo, true);
    view.setInt32(4, tc.hi, true);
    return this.raw(chunk);
  }
  /**
   * Write a `int64` value, a signed 64-bit varint.
   */
  int64(value) {
    let tc = protoInt64.enc(value);
    varint64write(tc.lo, tc.hi, this.buf);
    return this;
  }
  /**
   * Write a `sint64` value, a signed, zig-zag-encoded 64-bit varint.
   */
  sint64(value) {
    const tc = protoInt64.enc(value), sign2 = tc.hi >> 31, lo = tc.lo << 1 ^ sign2, hi = (tc.hi << 1 | tc.lo >>> 31) ^ sign2;
    varint64write(lo, hi, this.buf);
    return this;
  }
  /**
   * Write a `uint64` value, an unsigned 64-bit varint.
   */
  uint64(value) {
    const tc = protoInt64.uEnc(value);
    varint64write(tc.lo, tc.hi, this.buf);
    return this;
  }
};
var BinaryReader = class {
  constructor(buf, decodeUtf8 = getTextEncoding().decodeUtf8) {
    this.decodeUtf8 = decodeUtf8;
    this.varint64 = varint64read;
    this.uint32 = varint32read;
    this.buf = buf;
    this.len = buf.length;
    this.pos = 0;
    this.view = new DataView(buf.buffer, buf.byteOffset, buf.byteLength);
  }
  /**
   * Reads a tag - field number and wire type. Tags are uint32 varints; values
   * that do not fit in uint32 are rejected.
   */
  tag() {
    const start2 = this.pos;
    const tag = this.uint32();
    const bytesRead = this.pos - start2;
    if (bytesRead > 5 || bytesRead == 5 && this.buf[this.pos - 1] > 15) {
      throw new Error("illegal tag: varint overflows uint32");
    }
    const fieldNo = tag >>> 3;
    const wireType = tag & 7;
    if (fieldNo <= 0 || wireType > 5) {
      throw new Error("illegal tag: field no " + fieldNo + " wire type " + wireType);
    }
    return [fieldNo, wireType];
  }
  /**
   * Skip one element and return the skipped data.
   *
   * When skipping StartGroup, provide the tags field number to check for
   * matching field number in the EndGroup tag. Recursion into nested groups
   * is guarded by the `recursionLimit` argument: When the limit is reached,
   * this method throws.
   */
  skip(wireType, fieldNo, recursionLimit = 100) {
    let start2 = this.pos;
    switch (wireType) {
      case WireType.Varint:
        while (this.buf[this.pos++] & 128) {
        }
        break;
      // @ts-ignore TS7029: Fallthrough case in switch -- ignore instead of expect-error for compiler settings without noFallthroughCasesInSwitch: true
      case WireType.Bit64:
        this.pos += 4;
      case WireType.Bit32:
        this.pos += 4;
        break;
      case WireType.LengthDelimited:
        let len = this.uint32();
        this.pos += len;
        break;
      case WireType.StartGroup:
        if (recursionLimit <= 0) {
          throw new Error("maximum recursion depth reached");
        }
        for (; ; ) {
          const [fn, wt] = this.tag();
          if (wt === WireType.EndGroup) {
            if (fieldNo !== void 0 && fn !== fieldNo) {
              throw new Error("invalid end group tag");
            }
            break;
          }
          this.skip(wt, fn, recursionLimit - 1);
        }
        break;
      default:
        throw new Error("cant skip wire type " + wireType);
    }
    this.assertBounds();
    return this.buf.subarray(start2, this.pos);
  }
  /**
   * Throws error if position in byte array is out of range.
   */
  assertBounds() {
    if (this.pos > this.len)
      throw new RangeError("premature EOF");
  }
  /**
   * Read a `int32` field, a signed 32 bit varint.
   */
  int32() {
    return this.uint32() | 0;
  }
  /**
   * Read a `sint32` field, a signed, zigzag-encoded 32-bit varint.
   */
  sint32() {
    let zze = this.uint32();
    return zze >>> 1 ^ -(zze & 1);
  }
  /**
   * Read a `int64` field, a signed 64-bit varint.
   */
  int64() {
    return protoInt64.dec(...this.varint64());
  }
  /**
   * Read a `uint64` field, an unsigned 64-bit varint.
   */
  uint64() {
    return protoInt64.uDec(...this.varint64());
  }
  /**
   * Read a `sint64` field, a signed, zig-zag-encoded 64-bit varint.
   */
  sint64() {
    let [lo, hi] = this.varint64();
    let s = -(lo & 1);
    lo = (lo >>> 1 | (hi & 1) << 31) ^ s;
    hi = hi >>> 1 ^ s;
    return protoInt64.dec(lo, hi);
  }
  /**
   * Read a `bool` field, a variant.
   */
  bool() {
    let [lo, hi] = this.varint64();
    return lo !== 0 || hi !== 0;
  }
  /**
   * Read a `fixed32` field, an unsigned, fixed-length 32-bit integer.
   */
  fixed32() {
    return this.view.getUint32((this.pos += 4) - 4, true);
  }
  /**
   * Read a `sfixed32` field, a signed, fixed-length 32-bit integer.
   */
  sfixed32() {
    return this.view.getInt32((this.pos += 4) - 4, true);
  }
  /**
   * Read a `fixed64` field, an unsigned, fixed-length 64 bit integer.
   */
  fixed64() {
    return protoInt64.uDec(this.sfixed32(), this.sfixed32());
  }
  /**
   * Read a `fixed64` field, a signed, fixed-length 64-bit integer.
   */
  sfixed64() {
    return protoInt64.dec(this.sfixed32(), this.sfixed32());
  }
  /**
   * Read a `float` field, 32-bit floating point number.
   */
  float() {
    return this.view.getFloat32((this.pos += 4) - 4, true);
  }
  /**
   * Read a `double` field, a 64-bit floating point number.
   */
  double() {
    return this.view.getFloat64((this.pos += 8) - 8, true);
  }
  /**
   * Read a `bytes` field, length-delimited arbitrary data.
   */
  bytes() {
    let len = this.uint32(), start2 = this.pos;
    this.pos += len;
    this.assertBounds();
    return this.buf.subarray(start2, start2 + len);
  }
  /**
   * Read a `string` field, length-delimited data converted to UTF-8 text. If
   * `strict` is true, throw on invalid UTF-8 instead of substituting U+FFFD.
   */
  string(strict) {
    return this.decodeUtf8(this.bytes(), strict);
  }
};
function assertInt32(arg) {
  if (typeof arg == "string") {
    arg = Number(arg);
  } else if (typeof arg != "number") {
    throw new Error("invalid int32: " + typeof arg);
  }
  if (!Number.isInteger(arg) || arg > INT32_MAX || arg < INT32_MIN)
    throw new Error("invalid int32: " + arg);
}
function assertUInt32(arg) {
  if (typeof arg == "string") {
    arg = Number(arg);
  } else if (typeof arg != "number") {
    throw new Error("invalid uint32: " + typeof arg);
  }
  if (!Number.isInteger(arg) || arg > UINT32_MAX || arg < 0)
    throw new Error("invalid uint32: " + arg);
}
function assertFloat32(arg) {
  if (typeof arg == "string") {
    const o = arg;
    arg = Number(arg);
    if (Number.isNaN(arg) && o !== "NaN") {
      throw new Error("invalid float32: " + o);
    }
  } else if (typeof arg != "number") {
    throw new Error("invalid float32: " + typeof arg);
  }
  if (Number.isFinite(arg) && (arg > FLOAT32_MAX || arg < FLOAT32_MIN))
    throw new Error("invalid float32: " + arg);
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/reflect/reflect-check.js
function checkField(field, value) {
  const check2 = field.fieldKind == "list" ? isReflectList(value, field) : field.fieldKind == "map" ? isReflectMap(value, field) : checkSingular(field, value);
  if (check2 === true) {
    return void 0;
  }
  let reason;
  switch (field.fieldKind) {
    case "list":
      reason = `expected ${formatReflectList(field)}, got ${formatVal(value)}`;
      break;
    case "map":
      reason = `expected ${formatReflectMap(field)}, got ${formatVal(value)}`;
      break;
    default: {
      reason = reasonSingular(field, value, check2);
    }
  }
  return new FieldError(field, reason);
}
function checkListItem(field, index, value) {
  const check2 = checkSingular(field, value);
  if (check2 !== true) {
    return new FieldError(field, `list item #${index + 1}: ${reasonSingular(field, value, check2)}`);
  }
  return void 0;
}
function checkMapEntry(field, key, value) {
  const checkKey = checkScalarValue(key, field.mapKey);
  if (checkKey !== true) {
    return new FieldError(field, `invalid map key: ${reasonSingular({ scalar: field.mapKey }, key, checkKey)}`);
  }
  const checkVal = checkSingular(field, value);
  if (checkVal !== true) {
    return new FieldError(field, `map entry ${formatVal(key)}: ${reasonSingular(field, value, checkVal)}`);
  }
  return void 0;
}
function checkSingular(field, value) {
  if (field.scalar !== void 0) {
    return checkScalarValue(value, field.scalar);
  }
  if (field.enum !== void 0) {
    if (field.enum.open) {
      return checkScalarValue(value, ScalarType.INT32);
    }
    return field.enum.values.some((v) => v.number === value);
  }
  return isReflectMessage(value, field.message);
}
function checkScalarValue(value, scalar) {
  switch (scalar) {
    case ScalarType.DOUBLE:
      return typeof value == "number";
    case ScalarType.FLOAT:
      if (typeof value != "number") {
        return false;
      }
      if (Number.isNaN(value) || !Number.isFinite(value)) {
        return true;
      }
      if (value > FLOAT32_MAX || value < FLOAT32_MIN) {
        return `${value.toFixed()} out of range`;
      }
      return true;
    case ScalarType.INT32:
    case ScalarType.SFIXED32:
    case ScalarType.SINT32:
      if (typeof value !== "number" || !Number.isInteger(value)) {
        return false;
      }
      if (value > INT32_MAX || value < INT32_MIN) {
        return `${value.toFixed()} out of range`;
      }
      return true;
    case ScalarType.FIXED32:
    case ScalarType.UINT32:
      if (typeof value !== "number" || !Number.isInteger(value)) {
        return false;
      }
      if (value > UINT32_MAX || value < 0) {
        return `${value.toFixed()} out of range`;
      }
      return true;
    case ScalarType.BOOL:
      return typeof value == "boolean";
    case ScalarType.STRING:
      if (typeof value != "string") {
        return false;
      }
      return getTextEncoding().checkUtf8(value) || "invalid UTF8";
    case ScalarType.BYTES:
      return value instanceof Uint8Array;
    case ScalarType.INT64:
    case ScalarType.SFIXED64:
    case ScalarType.SINT64:
      if (typeof value == "bigint" || typeof value == "number" || typeof value == "string" && value.length > 0) {
        try {
          protoInt64.parse(value);
          return true;
        } catch (_) {
          return `${value} out of range`;
        }
      }
      return false;
    case ScalarType.FIXED64:
    case ScalarType.UINT64:
      if (typeof value == "bigint" || typeof value == "number" || typeof value == "string" && value.length > 0) {
        try {
          protoInt64.uParse(value);
          return true;
        } catch (_) {
          return `${value} out of range`;
        }
      }
      return false;
  }
}
function reasonSingular(field, val, details) {
  details = typeof details == "string" ? `: ${details}` : `, got ${formatVal(val)}`;
  if (field.scalar !== void 0) {
    return `expected ${scalarTypeDescription(field.scalar)}` + details;
  }
  if (field.enum !== void 0) {
    return `expected ${field.enum.toString()}` + details;
  }
  return `expected ${formatReflectMessage(field.message)}` + details;
}
function formatVal(val) {
  switch (typeof val) {
    case "object":
      if (val === null) {
        return "null";
      }
      if (val instanceof Uint8Array) {
        return `Uint8Array(${val.length})`;
      }
      if (Array.isArray(val)) {
        return `Array(${val.length})`;
      }
      if (isReflectList(val)) {
        return formatReflectList(val.field());
      }
      if (isReflectMap(val)) {
        return formatReflectMap(val.field());
      }
      if (isReflectMessage(val)) {
        return formatReflectMessage(val.desc);
      }
      if (isMessage(val)) {
        return `message ${val.$typeName}`;
      }
      return "object";
    case "string":
      return val.length > 30 ? "string" : `"${val.split('"').join('\\"')}"`;
    case "boolean":
      return String(val);
    case "number":
      return String(val);
    case "bigint":
      return String(val) + "n";
    default:
      return typeof val;
  }
}
function formatReflectMessage(desc) {
  return `ReflectMessage (${desc.typeName})`;
}
function formatReflectList(field) {
  switch (field.listKind) {
    case "message":
      return `ReflectList (${field.message.toString()})`;
    case "enum":
      return `ReflectList (${field.enum.toString()})`;
    case "scalar":
      return `ReflectList (${ScalarType[field.scalar]})`;
  }
}
function formatReflectMap(field) {
  switch (field.mapKind) {
    case "message":
      return `ReflectMap (${ScalarType[field.mapKey]}, ${field.message.toString()})`;
    case "enum":
      return `ReflectMap (${ScalarType[field.mapKey]}, ${field.enum.toString()})`;
    case "scalar":
      return `ReflectMap (${ScalarType[field.mapKey]}, ${ScalarType[field.scalar]})`;
  }
}
function scalarTypeDescription(scalar) {
  switch (scalar) {
    case ScalarType.STRING:
      return "string";
    case ScalarType.BOOL:
      return "boolean";
    case ScalarType.INT64:
    case ScalarType.SINT64:
    case ScalarType.SFIXED64:
      return "bigint (int64)";
    case ScalarType.UINT64:
    case ScalarType.FIXED64:
      return "bigint (uint64)";
    case ScalarType.BYTES:
      return "Uint8Array";
    case ScalarType.DOUBLE:
      return "number (float64)";
    case ScalarType.FLOAT:
      return "number (float32)";
    case ScalarType.FIXED32:
    case ScalarType.UINT32:
      return "number (uint32)";
    case ScalarType.INT32:
    case ScalarType.SFIXED32:
    case ScalarType.SINT32:
      return "number (int32)";
  }
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/reflect/reflect.js
var NULL_VALUE = 0;
function reflect(messageDesc2, message, check2 = true) {
  return new ReflectMessageImpl(messageDesc2, message, check2);
}
var messageSortedFields = /* @__PURE__ */ new WeakMap();
var ReflectMessageImpl = class {
  get sortedFields() {
    const cached = messageSortedFields.get(this.desc);
    if (cached) {
      return cached;
    }
    const sortedFields = this.desc.fields.concat().sort((a, b) => a.number - b.number);
    messageSortedFields.set(this.desc, sortedFields);
    return sortedFields;
  }
  constructor(messageDesc2, message, check2 = true) {
    this.lists = /* @__PURE__ */ new Map();
    this.maps = /* @__PURE__ */ new Map();
    this.check = check2;
    this.desc = messageDesc2;
    this.message = this[unsafeLocal] = message !== null && message !== void 0 ? message : create(messageDesc2);
    this.fields = messageDesc2.fields;
    this.oneofs = messageDesc2.oneofs;
    this.members = messageDesc2.members;
  }
  findNumber(number) {
    if (!this._fieldsByNumber) {
      this._fieldsByNumber = new Map(this.desc.fields.map((f) => [f.number, f]));
    }
    return this._fieldsByNumber.get(number);
  }
  oneofCase(oneof) {
    assertOwn(this.message, oneof);
    return unsafeOneofCase(this.message, oneof);
  }
  isSet(field) {
    assertOwn(this.message, field);
    return unsafeIsSet(this.message, field);
  }
  clear(field) {
    assertOwn(this.message, field);
    unsafeClear(this.message, field);
  }
  get(field) {
    assertOwn(this.message, field);
    const value = unsafeGet(this.message, field);
    switch (field.fieldKind) {
      case "list":
        let list = this.lists.get(field);
        if (!list || list[unsafeLocal] !== value) {
          this.lists.set(
            field,
            // biome-ignore lint/suspicious/noAssignInExpressions: no
            list = new ReflectListImpl(field, value, this.check)
          );
        }
        return list;
      case "map":
        let map = this.maps.get(field);
        if (!map || map[unsafeLocal] !== value) {
          this.maps.set(
            field,
            // biome-ignore lint/suspicious/noAssignInExpressions: no
            map = new ReflectMapImpl(field, value, this.check)
          );
        }
        return map;
      case "message":
        return messageToReflect(field, value, this.check);
      case "scalar":
        return value === void 0 ? scalarZeroValue(field.scalar, false) : longToReflect(field, value);
      case "enum":
        return value !== null && value !== void 0 ? value : field.enum.values[0].number;
    }
  }
  set(field, value) {
    assertOwn(this.message, field);
    if (this.check) {
      const err2 = checkField(field, value);
      if (err2) {
        throw err2;
      }
    }
    let local;
    if (field.fieldKind == "message") {
      local = messageToLocal(field, value);
    } else if (isReflectMap(value) || isReflectList(value)) {
      local = value[unsafeLocal];
    } else {
      local = longToLocal(field, value);
    }
    unsafeSet(this.message, field, local);
  }
  getUnknown() {
    return this.message.$unknown;
  }
  setUnknown(value) {
    this.message.$unknown = value;
  }
};
function assertOwn(owner, member) {
  if (member.parent.typeName !== owner.$typeName) {
    throw new FieldError(member, `cannot use ${member.toString()} with message ${owner.$typeName}`, "ForeignFieldError");
  }
}
var ReflectListImpl = class {
  field() {
    return this._field;
  }
  get size() {
    return this._arr.length;
  }
  constructor(field, unsafeInput, check2) {
    this._field = field;
    this._arr = this[unsafeLocal] = unsafeInput;
    this.check = check2;
  }
  get(index) {
    const item = this._arr[index];
    return item === void 0 ? void 0 : listItemToReflect(this._field, item, this.check);
  }
  set(index, item) {
    if (index < 0 || index >= this._arr.length) {
      throw new FieldError(this._field, `list item #${index + 1}: out of range`);
    }
    if (this.check) {
      const err2 = checkListItem(this._field, index, item);
      if (err2) {
        throw err2;
      }
    }
    this._arr[index] = listItemToLocal(this._field, item);
  }
  add(item) {
    if (this.check) {
      const err2 = checkListItem(this._field, this._arr.length, item);
      if (err2) {
        throw err2;
      }
    }
    this._arr.push(listItemToLocal(this._field, item));
    return void 0;
  }
  clear() {
    this._arr.splice(0, this._arr.length);
  }
  [Symbol.iterator]() {
    return this.values();
  }
  keys() {
    return this._arr.keys();
  }
  *values() {
    for (const item of this._arr) {
      yield listItemToReflect(this._field, item, this.check);
    }
  }
  *entries() {
    for (let i2 = 0; i2 < this._arr.length; i2++) {
      yield [i2, listItemToReflect(this._field, this._arr[i2], this.check)];
    }
  }
};
var ReflectMapImpl = class {
  constructor(field, unsafeInput, check2 = true) {
    this.obj = this[unsafeLocal] = unsafeInput !== null && unsafeInput !== void 0 ? unsafeInput : {};
    this.check = check2;
    this._field = field;
  }
  field() {
    return this._field;
  }
  set(key, value) {
    if (this.check) {
      const err2 = checkMapEntry(this._field, key, value);
      if (err2) {
        throw err2;
      }
    }
    this.obj[mapKeyToLocal(key)] = mapValueToLocal(this._field, value);
    return this;
  }
  delete(key) {
    const k = mapKeyToLocal(key);
    const has = Object.prototype.hasOwnProperty.call(this.obj, k);
    if (has) {
      delete this.obj[k];
    }
    return has;
  }
  clear() {
    for (const key of Object.keys(this.obj)) {
      delete this.obj[key];
    }
  }
  get(key) {
    let val = this.obj[mapKeyToLocal(key)];
    if (val !== void 0) {
      val = mapValueToReflect(this._field, val, this.check);
    }
    return val;
  }
  has(key) {
    return Object.prototype.hasOwnProperty.call(this.obj, mapKeyToLocal(key));
  }
  *keys() {
    for (const objKey of Object.keys(this.obj)) {
      yield mapKeyToReflect(objKey, this._field.mapKey);
    }
  }
  *entries() {
    for (const objEntry of Object.entries(this.obj)) {
      yield [
        mapKeyToReflect(objEntry[0], this._field.mapKey),
        mapValueToReflect(this._field, objEntry[1], this.check)
      ];
    }
  }
  [Symbol.iterator]() {
    return this.entries();
  }
  get size() {
    return Object.keys(this.obj).length;
  }
  *values() {
    for (const val of Object.values(this.obj)) {
      yield mapValueToReflect(this._field, val, this.check);
    }
  }
  forEach(callbackfn, thisArg) {
    for (const mapEntry of this.entries()) {
      callbackfn.call(thisArg, mapEntry[1], mapEntry[0], this);
    }
  }
};
function messageToLocal(field, value) {
  if (!isReflectMessage(value)) {
    return value;
  }
  if (isWrapper(value.message) && !field.oneof && field.fieldKind == "message") {
    return value.message.value;
  }
  if (value.desc.typeName == "google.protobuf.Struct" && field.parent.typeName != "google.protobuf.Value") {
    return wktStructToLocal(value.message);
  }
  return value.message;
}
function messageToReflect(field, value, check2) {
  if (value !== void 0) {
    if (isWrapperDesc(field.message) && !field.oneof && field.fieldKind == "message") {
      value = {
        $typeName: field.message.typeName,
        value: longToReflect(field.message.fields[0], value)
      };
    } else if (field.message.typeName == "google.protobuf.Struct" && field.parent.typeName != "google.protobuf.Value" && isObject(value)) {
      value = wktStructToReflect(value);
    }
  }
  return new ReflectMessageImpl(field.message, value, check2);
}
function listItemToLocal(field, value) {
  if (field.listKind == "message") {
    return messageToLocal(field, value);
  }
  return longToLocal(field, value);
}
function listItemToReflect(field, value, check2) {
  if (field.listKind == "message") {
    return messageToReflect(field, value, check2);
  }
  return longToReflect(field, value);
}
function mapValueToLocal(field, value) {
  if (field.mapKind == "message") {
    return messageToLocal(field, value);
  }
  return longToLocal(field, value);
}
function mapValueToReflect(field, value, check2) {
  if (field.mapKind == "message") {
    return messageToReflect(field, value, check2);
  }
  return value;
}
function mapKeyToLocal(key) {
  return typeof key == "string" || typeof key == "number" ? key : String(key);
}
function mapKeyToReflect(key, type) {
  switch (type) {
    case ScalarType.STRING:
      return key;
    case ScalarType.INT32:
    case ScalarType.FIXED32:
    case ScalarType.UINT32:
    case ScalarType.SFIXED32:
    case ScalarType.SINT32: {
      const n = Number.parseInt(key);
      if (Number.isFinite(n)) {
        return n;
      }
      break;
    }
    case ScalarType.BOOL:
      switch (key) {
        case "true":
          return true;
        case "false":
          return false;
      }
      break;
    case ScalarType.UINT64:
    case ScalarType.FIXED64:
      try {
        return protoInt64.uParse(key);
      } catch (_a2) {
      }
      break;
    default:
      try {
        return protoInt64.parse(key);
      } catch (_b2) {
      }
      break;
  }
  return key;
}
function longToReflect(field, value) {
  switch (field.scalar) {
    case ScalarType.INT64:
    case ScalarType.SFIXED64:
    case ScalarType.SINT64:
      if ("longAsString" in field && field.longAsString && typeof value == "string") {
        value = protoInt64.parse(value);
      }
      break;
    case ScalarType.FIXED64:
    case ScalarType.UINT64:
      if ("longAsString" in field && field.longAsString && typeof value == "string") {
        value = protoInt64.uParse(value);
      }
      break;
  }
  return value;
}
function longToLocal(field, value) {
  switch (field.scalar) {
    case ScalarType.INT64:
    case ScalarType.SFIXED64:
    case ScalarType.SINT64:
      if ("longAsString" in field && field.longAsString) {
        value = String(value);
      } else if (typeof value == "string" || typeof value == "number") {
        value = protoInt64.parse(value);
      }
      break;
    case ScalarType.FIXED64:
    case ScalarType.UINT64:
      if ("longAsString" in field && field.longAsString) {
        value = String(value);
      } else if (typeof value == "string" || typeof value == "number") {
        value = protoInt64.uParse(value);
      }
      break;
  }
  return value;
}
function wktStructToReflect(json) {
  const struct = {
    $typeName: "google.protobuf.Struct",
    fields: {}
  };
  if (isObject(json)) {
    for (const [k, v] of Object.entries(json)) {
      struct.fields[k] = wktValueToReflect(v);
    }
  }
  return struct;
}
function wktStructToLocal(val) {
  const json = {};
  for (const [k, v] of Object.entries(val.fields)) {
    json[k] = wktValueToLocal(v);
  }
  return json;
}
function wktValueToLocal(val) {
  switch (val.kind.case) {
    case "structValue":
      return wktStructToLocal(val.kind.value);
    case "listValue":
      return val.kind.value.values.map(wktValueToLocal);
    case "nullValue":
    case void 0:
      return null;
    default:
      return val.kind.value;
  }
}
function wktValueToReflect(json) {
  const value = {
    $typeName: "google.protobuf.Value",
    kind: { case: void 0 }
  };
  switch (typeof json) {
    case "number":
      value.kind = { case: "numberValue", value: json };
      break;
    case "string":
      value.kind = { case: "stringValue", value: json };
      break;
    case "boolean":
      value.kind = { case: "boolValue", value: json };
      break;
    case "object":
      if (json === null) {
        value.kind = { case: "nullValue", value: NULL_VALUE };
      } else if (Array.isArray(json)) {
        const listValue = {
          $typeName: "google.protobuf.ListValue",
          values: []
        };
        if (Array.isArray(json)) {
          for (const e of json) {
            listValue.values.push(wktValueToReflect(e));
          }
        }
        value.kind = {
          case: "listValue",
          value: listValue
        };
      } else {
        value.kind = {
          case: "structValue",
          value: wktStructToReflect(json)
        };
      }
      break;
  }
  return value;
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/wire/base64-encoding.js
function base64Decode(base64Str) {
  const table = getDecodeTable();
  let es = base64Str.length * 3 / 4;
  if (base64Str[base64Str.length - 2] == "=")
    es -= 2;
  else if (base64Str[base64Str.length - 1] == "=")
    es -= 1;
  let bytes = new Uint8Array(es), bytePos = 0, groupPos = 0, b, p = 0;
  for (let i2 = 0; i2 < base64Str.length; i2++) {
    b = table[base64Str.charCodeAt(i2)];
    if (b === void 0) {
      switch (base64Str[i2]) {
        // @ts-ignore TS7029: Fallthrough case in switch -- ignore instead of expect-error for compiler settings without noFallthroughCasesInSwitch: true
        case "=":
          groupPos = 0;
        // reset state when padding found
        case "\n":
        case "\r":
        case "	":
        case " ":
          continue;
        // skip white-space, and padding
        default:
          throw Error("invalid base64 string");
      }
    }
    switch (groupPos) {
      case 0:
        p = b;
        groupPos = 1;
        break;
      case 1:
        bytes[bytePos++] = p << 2 | (b & 48) >> 4;
        p = b;
        groupPos = 2;
        break;
      case 2:
        bytes[bytePos++] = (p & 15) << 4 | (b & 60) >> 2;
        p = b;
        groupPos = 3;
        break;
      case 3:
        bytes[bytePos++] = (p & 3) << 6 | b;
        groupPos = 0;
        break;
    }
  }
  if (groupPos == 1)
    throw Error("invalid base64 string");
  return bytes.subarray(0, bytePos);
}
function base64Encode(bytes, encoding = "std") {
  const table = getEncodeTable(encoding);
  const pad = encoding == "std";
  let base64 = "", groupPos = 0, b, p = 0;
  for (let i2 = 0; i2 < bytes.length; i2++) {
    b = bytes[i2];
    switch (groupPos) {
      case 0:
        base64 += table[b >> 2];
        p = (b & 3) << 4;
        groupPos = 1;
        break;
      case 1:
        base64 += table[p | b >> 4];
        p = (b & 15) << 2;
        groupPos = 2;
        break;
      case 2:
        base64 += table[p | b >> 6];
        base64 += table[b & 63];
        groupPos = 0;
        break;
    }
  }
  if (groupPos) {
    base64 += table[p];
    if (pad) {
      base64 += "=";
      if (groupPos == 1)
        base64 += "=";
    }
  }
  return base64;
}
var encodeTableStd;
var encodeTableUrl;
var decodeTable;
function getEncodeTable(encoding) {
  if (!encodeTableStd) {
    encodeTableStd = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".split("");
    encodeTableUrl = encodeTableStd.slice(0, -2).concat("-", "_");
  }
  return encoding == "url" ? (
    // biome-ignore lint/style/noNonNullAssertion: TS fails to narrow down
    encodeTableUrl
  ) : encodeTableStd;
}
function getDecodeTable() {
  if (!decodeTable) {
    decodeTable = [];
    const encodeTable = getEncodeTable("std");
    for (let i2 = 0; i2 < encodeTable.length; i2++)
      decodeTable[encodeTable[i2].charCodeAt(0)] = i2;
    decodeTable["-".charCodeAt(0)] = encodeTable.indexOf("+");
    decodeTable["_".charCodeAt(0)] = encodeTable.indexOf("/");
  }
  return decodeTable;
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/reflect/names.js
function protoCamelCase(snakeCase) {
  let capNext = false;
  const b = [];
  for (let i2 = 0; i2 < snakeCase.length; i2++) {
    let c = snakeCase.charAt(i2);
    switch (c) {
      case "_":
        capNext = true;
        break;
      case "0":
      case "1":
      case "2":
      case "3":
      case "4":
      case "5":
      case "6":
      case "7":
      case "8":
      case "9":
        b.push(c);
        capNext = false;
        break;
      default:
        if (capNext) {
          capNext = false;
          c = c.toUpperCase();
        }
        b.push(c);
        break;
    }
  }
  return b.join("");
}
var reservedObjectProperties = /* @__PURE__ */ new Set([
  // names reserved by JavaScript
  "constructor",
  "toString",
  "toJSON",
  "valueOf"
]);
function safeObjectProperty(name) {
  return reservedObjectProperties.has(name) ? name + "$" : name;
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/codegenv2/restore-json-names.js
function restoreJsonNames(message) {
  for (const f of message.field) {
    if (!unsafeIsSetExplicit(f, "jsonName")) {
      f.jsonName = protoCamelCase(f.name);
    }
  }
  message.nestedType.forEach(restoreJsonNames);
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/wire/text-format.js
function parseTextFormatEnumValue(descEnum, value) {
  const enumValue = descEnum.values.find((v) => v.name === value);
  if (!enumValue) {
    throw new Error(`cannot parse ${descEnum} default value: ${value}`);
  }
  return enumValue.number;
}
function parseTextFormatScalarValue(type, value) {
  switch (type) {
    case ScalarType.STRING:
      return value;
    case ScalarType.BYTES: {
      const u = unescapeBytesDefaultValue(value);
      if (u === false) {
        throw new Error(`cannot parse ${ScalarType[type]} default value: ${value}`);
      }
      return u;
    }
    case ScalarType.INT64:
    case ScalarType.SFIXED64:
    case ScalarType.SINT64:
      return protoInt64.parse(value);
    case ScalarType.UINT64:
    case ScalarType.FIXED64:
      return protoInt64.uParse(value);
    case ScalarType.DOUBLE:
    case ScalarType.FLOAT:
      switch (value) {
        case "inf":
          return Number.POSITIVE_INFINITY;
        case "-inf":
          return Number.NEGATIVE_INFINITY;
        case "nan":
          return Number.NaN;
        default:
          return parseFloat(value);
      }
    case ScalarType.BOOL:
      return value === "true";
    case ScalarType.INT32:
    case ScalarType.UINT32:
    case ScalarType.SINT32:
    case ScalarType.FIXED32:
    case ScalarType.SFIXED32:
      return parseInt(value, 10);
  }
}
function unescapeBytesDefaultValue(str) {
  const b = [];
  const input = {
    tail: str,
    c: "",
    next() {
      if (this.tail.length == 0) {
        return false;
      }
      this.c = this.tail[0];
      this.tail = this.tail.substring(1);
      return true;
    },
    take(n) {
      if (this.tail.length >= n) {
        const r = this.tail.substring(0, n);
        this.tail = this.tail.substring(n);
        return r;
      }
      return false;
    }
  };
  while (input.next()) {
    switch (input.c) {
      case "\\":
        if (input.next()) {
          switch (input.c) {
            case "\\":
              b.push(input.c.charCodeAt(0));
              break;
            case "b":
              b.push(8);
              break;
            case "f":
              b.push(12);
              break;
            case "n":
              b.push(10);
              break;
            case "r":
              b.push(13);
              break;
            case "t":
              b.push(9);
              break;
            case "v":
              b.push(11);
              break;
            case "0":
            case "1":
            case "2":
            case "3":
            case "4":
            case "5":
            case "6":
            case "7": {
              const s = input.c;
              const t = input.take(2);
              if (t === false) {
                return false;
              }
              const n = parseInt(s + t, 8);
              if (Number.isNaN(n)) {
                return false;
              }
              b.push(n);
              break;
            }
            case "x": {
              const s = input.c;
              const t = input.take(2);
              if (t === false) {
                return false;
              }
              const n = parseInt(s + t, 16);
              if (Number.isNaN(n)) {
                return false;
              }
              b.push(n);
              break;
            }
            case "u": {
              const s = input.c;
              const t = input.take(4);
              if (t === false) {
                return false;
              }
              const n = parseInt(s + t, 16);
              if (Number.isNaN(n)) {
                return false;
              }
              const chunk = new Uint8Array(4);
              const view = new DataView(chunk.buffer);
              view.setInt32(0, n, true);
              b.push(chunk[0], chunk[1], chunk[2], chunk[3]);
              break;
            }
            case "U": {
              const s = input.c;
              const t = input.take(8);
              if (t === false) {
                return false;
              }
              const tc = protoInt64.uEnc(s + t);
              const chunk = new Uint8Array(8);
              const view = new DataView(chunk.buffer);
              view.setInt32(0, tc.lo, true);
              view.setInt32(4, tc.hi, true);
              b.push(chunk[0], chunk[1], chunk[2], chunk[3], chunk[4], chunk[5], chunk[6], chunk[7]);
              break;
            }
          }
        }
        break;
      default:
        b.push(input.c.charCodeAt(0));
    }
  }
  return new Uint8Array(b);
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/reflect/nested-types.js
function* nestedTypes(desc) {
  switch (desc.kind) {
    case "file":
      for (const message of desc.messages) {
        yield message;
        yield* nestedTypes(message);
      }
      yield* desc.enums;
      yield* desc.services;
      yield* desc.extensions;
      break;
    case "message":
      for (const message of desc.nestedMessages) {
        yield message;
        yield* nestedTypes(message);
      }
      yield* desc.nestedEnums;
      yield* desc.nestedExtensions;
      break;
  }
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/registry.js
function createFileRegistry(...args) {
  const registry = createBaseRegistry();
  if (!args.length) {
    return registry;
  }
  if ("$typeName" in args[0] && args[0].$typeName == "google.protobuf.FileDescriptorSet") {
    for (const file of args[0].file) {
      addFile(file, registry);
    }
    return registry;
  }
  if ("$typeName" in args[0]) {
    let recurseDeps = function(file) {
      const deps = [];
      for (const protoFileName of file.dependency) {
        if (registry.getFile(protoFileName) != void 0) {
          continue;
        }
        if (seen.has(protoFileName)) {
          continue;
        }
        const dep = resolve(protoFileName);
        if (!dep) {
          throw new Error(`Unable to resolve ${protoFileName}, imported by ${file.name}`);
        }
        if ("kind" in dep) {
          registry.addFile(dep, false, true);
        } else {
          seen.add(dep.name);
          deps.push(dep);
        }
      }
      return deps.concat(...deps.map(recurseDeps));
    };
    const input = args[0];
    const resolve = args[1];
    const seen = /* @__PURE__ */ new Set();
    for (const file of [input, ...recurseDeps(input)].reverse()) {
      addFile(file, registry);
    }
  } else {
    for (const fileReg of args) {
      for (const file of fileReg.files) {
        registry.addFile(file);
      }
    }
  }
  return registry;
}
function createBaseRegistry() {
  const types = /* @__PURE__ */ new Map();
  const extendees = /* @__PURE__ */ new Map();
  const files = /* @__PURE__ */ new Map();
  return {
    kind: "registry",
    types,
    extendees,
    [Symbol.iterator]() {
      return types.values();
    },
    get files() {
      return files.values();
    },
    addFile(file, skipTypes, withDeps) {
      files.set(file.proto.name, file);
      if (!skipTypes) {
        for (const type of nestedTypes(file)) {
          this.add(type);
        }
      }
      if (withDeps) {
        for (const f of file.dependencies) {
          this.addFile(f, skipTypes, withDeps);
        }
      }
    },
    add(desc) {
      if (desc.kind == "extension") {
        let numberToExt = extendees.get(desc.extendee.typeName);
        if (!numberToExt) {
          extendees.set(
            desc.extendee.typeName,
            // biome-ignore lint/suspicious/noAssignInExpressions: no
            numberToExt = /* @__PURE__ */ new Map()
          );
        }
        numberToExt.set(desc.number, desc);
      }
      types.set(desc.typeName, desc);
    },
    get(typeName) {
      return types.get(typeName);
    },
    getFile(fileName) {
      return files.get(fileName);
    },
    getMessage(typeName) {
      const t = types.get(typeName);
      return (t === null || t === void 0 ? void 0 : t.kind) == "message" ? t : void 0;
    },
    getEnum(typeName) {
      const t = types.get(typeName);
      return (t === null || t === void 0 ? void 0 : t.kind) == "enum" ? t : void 0;
    },
    getExtension(typeName) {
      const t = types.get(typeName);
      return (t === null || t === void 0 ? void 0 : t.kind) == "extension" ? t : void 0;
    },
    getExtensionFor(extendee, no) {
      var _a2;
      return (_a2 = extendees.get(extendee.typeName)) === null || _a2 === void 0 ? void 0 : _a2.get(no);
    },
    getService(typeName) {
      const t = types.get(typeName);
      return (t === null || t === void 0 ? void 0 : t.kind) == "service" ? t : void 0;
    }
  };
}
var EDITION_PROTO22 = 998;
var EDITION_PROTO32 = 999;
var EDITION_UNSTABLE = 9999;
var TYPE_STRING = 9;
var TYPE_GROUP = 10;
var TYPE_MESSAGE = 11;
var TYPE_BYTES = 12;
var TYPE_ENUM = 14;
var LABEL_REPEATED = 3;
var LABEL_REQUIRED = 2;
var JS_STRING = 1;
var IDEMPOTENCY_UNKNOWN = 0;
var EXPLICIT = 1;
var IMPLICIT3 = 2;
var LEGACY_REQUIRED = 3;
var PACKED = 1;
var DELIMITED = 2;
var OPEN = 1;
var VERIFY = 2;
var maximumEdition = 1001;
var featureDefaults = {
  // EDITION_PROTO2
  998: {
    fieldPresence: 1,
    // EXPLICIT,
    enumType: 2,
    // CLOSED,
    repeatedFieldEncoding: 2,
    // EXPANDED,
    utf8Validation: 3,
    // NONE,
    messageEncoding: 1,
    // LENGTH_PREFIXED,
    jsonFormat: 2,
    // LEGACY_BEST_EFFORT,
    enforceNamingStyle: 2,
    // STYLE_LEGACY,
    defaultSymbolVisibility: 1
    // EXPORT_ALL,
  },
  // EDITION_PROTO3
  999: {
    fieldPresence: 2,
    // IMPLICIT,
    enumType: 1,
    // OPEN,
    repeatedFieldEncoding: 1,
    // PACKED,
    utf8Validation: 2,
    // VERIFY,
    messageEncoding: 1,
    // LENGTH_PREFIXED,
    jsonFormat: 1,
    // ALLOW,
    enforceNamingStyle: 2,
    // STYLE_LEGACY,
    defaultSymbolVisibility: 1
    // EXPORT_ALL,
  },
  // EDITION_2023
  1e3: {
    fieldPresence: 1,
    // EXPLICIT,
    enumType: 1,
    // OPEN,
    repeatedFieldEncoding: 1,
    // PACKED,
    utf8Validation: 2,
    // VERIFY,
    messageEncoding: 1,
    // LENGTH_PREFIXED,
    jsonFormat: 1,
    // ALLOW,
    enforceNamingStyle: 2,
    // STYLE_LEGACY,
    defaultSymbolVisibility: 1
    // EXPORT_ALL,
  },
  // EDITION_2024
  1001: {
    fieldPresence: 1,
    // EXPLICIT,
    enumType: 1,
    // OPEN,
    repeatedFieldEncoding: 1,
    // PACKED,
    utf8Validation: 2,
    // VERIFY,
    messageEncoding: 1,
    // LENGTH_PREFIXED,
    jsonFormat: 1,
    // ALLOW,
    enforceNamingStyle: 1,
    // STYLE2024,
    defaultSymbolVisibility: 2
    // EXPORT_TOP_LEVEL,
  }
};
function addFile(proto, reg) {
  var _a2, _b2;
  const file = {
    kind: "file",
    proto,
    deprecated: (_b2 = (_a2 = proto.options) === null || _a2 === void 0 ? void 0 : _a2.deprecated) !== null && _b2 !== void 0 ? _b2 : false,
    edition: getFileEdition(proto),
    name: proto.name.replace(/\.proto$/, ""),
    dependencies: findFileDependencies(proto, reg),
    enums: [],
    messages: [],
    extensions: [],
    services: [],
    toString() {
      return `file ${proto.name}`;
    }
  };
  const mapEntriesStore = /* @__PURE__ */ new Map();
  const mapEntries = {
    get(typeName) {
      return mapEntriesStore.get(typeName);
    },
    add(desc) {
      var _a3;
      assert(((_a3 = desc.proto.options) === null || _a3 === void 0 ? void 0 : _a3.mapEntry) === true);
      mapEntriesStore.set(desc.typeName, desc);
    }
  };
  for (const enumProto of proto.enumType) {
    addEnum(enumProto, file, void 0, reg);
  }
  for (const messageProto of proto.messageType) {
    addMessage(messageProto, file, void 0, reg, mapEntries);
  }
  for (const serviceProto of proto.service) {
    addService(serviceProto, file, reg);
  }
  addExtensions(file, reg);
  for (const mapEntry of mapEntriesStore.values()) {
    addFields(mapEntry, reg, mapEntries);
  }
  for (const message of file.messages) {
    addFields(message, reg, mapEntries);
    addExtensions(message, reg);
  }
  reg.addFile(file, true);
}
function addExtensions(desc, reg) {
  switch (desc.kind) {
    case "file":
      for (const proto of desc.proto.extension) {
        const ext = newField(proto, desc, reg);
        desc.extensions.push(ext);
        reg.add(ext);
      }
      break;
    case "message":
      for (const proto of desc.proto.extension) {
        const ext = newField(proto, desc, reg);
        desc.nestedExtensions.push(ext);
        reg.add(ext);
      }
      for (const message of desc.nestedMessages) {
        addExtensions(message, reg);
      }
      break;
  }
}
function addFields(message, reg, mapEntries) {
  const allOneofs = message.proto.oneofDecl.map((proto) => newOneof(proto, message));
  const oneofsSeen = /* @__PURE__ */ new Set();
  for (const proto of message.proto.field) {
    const oneof = findOneof(proto, allOneofs);
    const field = newField(proto, message, reg, oneof, mapEntries);
    message.fields.push(field);
    message.field[field.localName] = field;
    if (oneof === void 0) {
      message.members.push(field);
    } else {
      oneof.fields.push(field);
      if (!oneofsSeen.has(oneof)) {
        oneofsSeen.add(oneof);
        message.members.push(oneof);
      }
    }
  }
  for (const oneof of allOneofs.filter((o) => oneofsSeen.has(o))) {
    message.oneofs.push(oneof);
  }
  for (const child of message.nestedMessages) {
    addFields(child, reg, mapEntries);
  }
}
function addEnum(proto, file, parent, reg) {
  var _a2, _b2, _c, _d, _e;
  const sharedPrefix = findEnumSharedPrefix(proto.name, proto.value);
  const desc = {
    kind: "enum",
    proto,
    deprecated: (_b2 = (_a2 = proto.options) === null || _a2 === void 0 ? void 0 : _a2.deprecated) !== null && _b2 !== void 0 ? _b2 : false,
    file,
    parent,
    open: true,
    name: proto.name,
    typeName: makeTypeName(proto, parent, file),
    value: {},
    values: [],
    sharedPrefix,
    toString() {
      return `enum ${this.typeName}`;
    }
  };
  desc.open = isEnumOpen(desc);
  reg.add(desc);
  for (const p of proto.value) {
    const name = p.name;
    desc.values.push(
      // biome-ignore lint/suspicious/noAssignInExpressions: no
      desc.value[p.number] = {
        kind: "enum_value",
        proto: p,
        deprecated: (_d = (_c = p.options) === null || _c === void 0 ? void 0 : _c.deprecated) !== null && _d !== void 0 ? _d : false,
        parent: desc,
        name,
        localName: safeObjectProperty(sharedPrefix == void 0 ? name : name.substring(sharedPrefix.length)),
        number: p.number,
        toString() {
          return `enum value ${desc.typeName}.${name}`;
        }
      }
    );
  }
  ((_e = parent === null || parent === void 0 ? void 0 : parent.nestedEnums) !== null && _e !== void 0 ? _e : file.enums).push(desc);
}
function addMessage(proto, file, parent, reg, mapEntries) {
  var _a2, _b2, _c, _d;
  const desc = {
    kind: "message",
    proto,
    deprecated: (_b2 = (_a2 = proto.options) === null || _a2 === void 0 ? void 0 : _a2.deprecated) !== null && _b2 !== void 0 ? _b2 : false,
    file,
    parent,
    name: proto.name,
    typeName: makeTypeName(proto, parent, file),
    fields: [],
    field: {},
    oneofs: [],
    members: [],
    nestedEnums: [],
    nestedMessages: [],
    nestedExtensions: [],
    toString() {
      return `message ${this.typeName}`;
    }
  };
  if (((_c = proto.options) === null || _c === void 0 ? void 0 : _c.mapEntry) === true) {
    mapEntries.add(desc);
  } else {
    ((_d = parent === null || parent === void 0 ? void 0 : parent.nestedMessages) !== null && _d !== void 0 ? _d : file.messages).push(desc);
    reg.add(desc);
  }
  for (const enumProto of proto.enumType) {
    addEnum(enumProto, file, desc, reg);
  }
  for (const messageProto of proto.nestedType) {
    addMessage(messageProto, file, desc, reg, mapEntries);
  }
}
function addService(proto, file, reg) {
  var _a2, _b2;
  const desc = {
    kind: "service",
    proto,
    deprecated: (_b2 = (_a2 = proto.options) === null || _a2 === void 0 ? void 0 : _a2.deprecated) !== null && _b2 !== void 0 ? _b2 : false,
    file,
    name: proto.name,
    typeName: makeTypeName(proto, void 0, file),
    methods: [],
    method: {},
    toString() {
      return `service ${this.typeName}`;
    }
  };
  file.services.push(desc);
  reg.add(desc);
  for (const methodProto of proto.method) {
    const method = newMethod(methodProto, desc, reg);
    desc.methods.push(method);
    desc.method[method.localName] = method;
  }
}
function newMethod(proto, parent, reg) {
  var _a2, _b2, _c, _d;
  let methodKind;
  if (proto.clientStreaming && proto.serverStreaming) {
    methodKind = "bidi_streaming";
  } else if (proto.clientStreaming) {
    methodKind = "client_streaming";
  } else if (proto.serverStreaming) {
    methodKind = "server_streaming";
  } else {
    methodKind = "unary";
  }
  const input = reg.getMessage(trimLeadingDot(proto.inputType));
  const output = reg.getMessage(trimLeadingDot(proto.outputType));
  assert(input, `invalid MethodDescriptorProto: input_type ${proto.inputType} not found`);
  assert(output, `invalid MethodDescriptorProto: output_type ${proto.inputType} not found`);
  const name = proto.name;
  return {
    kind: "rpc",
    proto,
    deprecated: (_b2 = (_a2 = proto.options) === null || _a2 === void 0 ? void 0 : _a2.deprecated) !== null && _b2 !== void 0 ? _b2 : false,
    parent,
    name,
    localName: safeObjectProperty(name.length ? safeObjectProperty(name[0].toLowerCase() + name.substring(1)) : name),
    methodKind,
    input,
    output,
    idempotency: (_d = (_c = proto.options) === null || _c === void 0 ? void 0 : _c.idempotencyLevel) !== null && _d !== void 0 ? _d : IDEMPOTENCY_UNKNOWN,
    toString() {
      return `rpc ${parent.typeName}.${name}`;
    }
  };
}
function newOneof(proto, parent) {
  return {
    kind: "oneof",
    proto,
    deprecated: false,
    parent,
    fields: [],
    name: proto.name,
    localName: safeObjectProperty(protoCamelCase(proto.name)),
    toString() {
      return `oneof ${parent.typeName}.${this.name}`;
    }
  };
}
function newField(proto, parentOrFile, reg, oneof, mapEntries) {
  var _a2, _b2, _c;
  const isExtension = mapEntries === void 0;
  const field = {
    kind: "field",
    proto,
    deprecated: (_b2 = (_a2 = proto.options) === null || _a2 === void 0 ? void 0 : _a2.deprecated) !== null && _b2 !== void 0 ? _b2 : false,
    name: proto.name,
    number: proto.number,
    scalar: void 0,
    message: void 0,
    enum: void 0,
    presence: getFieldPresence(proto, oneof, isExtension, parentOrFile),
    utf8Validation: isUtf8Validated(proto, parentOrFile),
    listKind: void 0,
    mapKind: void 0,
    mapKey: void 0,
    delimitedEncoding: void 0,
    packed: void 0,
    longAsString: false,
    getDefaultValue: void 0
  };
  if (isExtension) {
    const file = parentOrFile.kind == "file" ? parentOrFile : parentOrFile.file;
    const parent = parentOrFile.kind == "file" ? void 0 : parentOrFile;
    const typeName = makeTypeName(proto, parent, file);
    field.kind = "extension";
    field.file = file;
    field.parent = parent;
    field.oneof = void 0;
    field.typeName = typeName;
    field.jsonName = `[${typeName}]`;
    field.toString = () => `extension ${typeName}`;
    const extendee = reg.getMessage(trimLeadingDot(proto.extendee));
    assert(extendee, `invalid FieldDescriptorProto: extendee ${proto.extendee} not found`);
    field.extendee = extendee;
  } else {
    const parent = parentOrFile;
    assert(parent.kind == "message");
    field.parent = parent;
    field.oneof = oneof;
    field.localName = oneof ? protoCamelCase(proto.name) : safeObjectProperty(protoCamelCase(proto.name));
    field.jsonName = proto.jsonName;
    field.toString = () => `field ${parent.typeName}.${proto.name}`;
  }
  const label = proto.label;
  const type = proto.type;
  const jstype = (_c = proto.options) === null || _c === void 0 ? void 0 : _c.jstype;
  if (label === LABEL_REPEATED) {
    const mapEntry = type == TYPE_MESSAGE ? mapEntries === null || mapEntries === void 0 ? void 0 : mapEntries.get(trimLeadingDot(proto.typeName)) : void 0;
    if (mapEntry) {
      field.fieldKind = "map";
      const { key, value } = findMapEntryFields(mapEntry);
      field.mapKey = key.scalar;
      field.mapKind = value.fieldKind;
      field.message = value.message;
      field.delimitedEncoding = false;
      field.enum = value.enum;
      field.scalar = value.scalar;
      return field;
    }
    field.fieldKind = "list";
    switch (type) {
      case TYPE_MESSAGE:
      case TYPE_GROUP:
        field.listKind = "message";
        field.message = reg.getMessage(trimLeadingDot(proto.typeName));
        assert(field.message);
        field.delimitedEncoding = isDelimitedEncoding(proto, parentOrFile);
        break;
      case TYPE_ENUM:
        field.listKind = "enum";
        field.enum = reg.getEnum(trimLeadingDot(proto.typeName));
        assert(field.enum);
        break;
      default:
        field.listKind = "scalar";
        field.scalar = type;
        field.longAsString = jstype == JS_STRING;
        break;
    }
    field.packed = isPackedField(proto, parentOrFile);
    return field;
  }
  switch (type) {
    case TYPE_MESSAGE:
    case TYPE_GROUP:
      field.fieldKind = "message";
      field.message = reg.getMessage(trimLeadingDot(proto.typeName));
      assert(field.message, `invalid FieldDescriptorProto: type_name ${proto.typeName} not found`);
      field.delimitedEncoding = isDelimitedEncoding(proto, parentOrFile);
      field.getDefaultValue = () => void 0;
      break;
    case TYPE_ENUM: {
      const enumeration = reg.getEnum(trimLeadingDot(proto.typeName));
      assert(enumeration !== void 0, `invalid FieldDescriptorProto: type_name ${proto.typeName} not found`);
      field.fieldKind = "enum";
      field.enum = reg.getEnum(trimLeadingDot(proto.typeName));
      field.getDefaultValue = () => {
        return unsafeIsSetExplicit(proto, "defaultValue") ? parseTextFormatEnumValue(enumeration, proto.defaultValue) : void 0;
      };
      break;
    }
    default: {
      field.fieldKind = "scalar";
      field.scalar = type;
      field.longAsString = jstype == JS_STRING;
      field.getDefaultValue = () => {
        return unsafeIsSetExplicit(proto, "defaultValue") ? parseTextFormatScalarValue(type, proto.defaultValue) : void 0;
      };
      break;
    }
  }
  return field;
}
function getFileEdition(proto) {
  switch (proto.syntax) {
    case "":
    case "proto2":
      return EDITION_PROTO22;
    case "proto3":
      return EDITION_PROTO32;
    case "editions":
      if (proto.edition === EDITION_UNSTABLE) {
        return maximumEdition;
      }
      if (proto.edition in featureDefaults) {
        return proto.edition;
      }
      throw new Error(`${proto.name}: unsupported edition`);
    default:
      throw new Error(`${proto.name}: unsupported syntax "${proto.syntax}"`);
  }
}
function findFileDependencies(proto, reg) {
  return proto.dependency.map((wantName) => {
    const dep = reg.getFile(wantName);
    if (!dep) {
      throw new Error(`Cannot find ${wantName}, imported by ${proto.name}`);
    }
    return dep;
  });
}
function findEnumSharedPrefix(enumName, values) {
  const prefix = camelToSnakeCase(enumName) + "_";
  for (const value of values) {
    if (!value.name.toLowerCase().startsWith(prefix)) {
      return void 0;
    }
    const shortName = value.name.substring(prefix.length);
    if (shortName.length == 0) {
      return void 0;
    }
    if (/^\d/.test(shortName)) {
      return void 0;
    }
  }
  return prefix;
}
function camelToSnakeCase(camel) {
  return (camel.substring(0, 1) + camel.substring(1).replace(/[A-Z]/g, (c) => "_" + c)).toLowerCase();
}
function makeTypeName(proto, parent, file) {
  let typeName;
  if (parent) {
    typeName = `${parent.typeName}.${proto.name}`;
  } else if (file.proto.package.length > 0) {
    typeName = `${file.proto.package}.${proto.name}`;
  } else {
    typeName = `${proto.name}`;
  }
  return typeName;
}
function trimLeadingDot(typeName) {
  return typeName.startsWith(".") ? typeName.substring(1) : typeName;
}
function findOneof(proto, allOneofs) {
  if (!unsafeIsSetExplicit(proto, "oneofIndex")) {
    return void 0;
  }
  if (proto.proto3Optional) {
    return void 0;
  }
  const oneof = allOneofs[proto.oneofIndex];
  assert(oneof, `invalid FieldDescriptorProto: oneof #${proto.oneofIndex} for field #${proto.number} not found`);
  return oneof;
}
function getFieldPresence(proto, oneof, isExtension, parent) {
  if (proto.label == LABEL_REQUIRED) {
    return LEGACY_REQUIRED;
  }
  if (proto.label == LABEL_REPEATED) {
    return IMPLICIT3;
  }
  if (!!oneof || proto.proto3Optional) {
    return EXPLICIT;
  }
  if (isExtension) {
    return EXPLICIT;
  }
  const resolved = resolveFeature("fieldPresence", { proto, parent });
  if (resolved == IMPLICIT3 && (proto.type == TYPE_MESSAGE || proto.type == TYPE_GROUP)) {
    return EXPLICIT;
  }
  return resolved;
}
function isPackedField(proto, parent) {
  if (proto.label != LABEL_REPEATED) {
    return false;
  }
  switch (proto.type) {
    case TYPE_STRING:
    case TYPE_BYTES:
    case TYPE_GROUP:
    case TYPE_MESSAGE:
      return false;
  }
  const o = proto.options;
  if (o && unsafeIsSetExplicit(o, "packed")) {
    return o.packed;
  }
  return PACKED == resolveFeature("repeatedFieldEncoding", {
    proto,
    parent
  });
}
function findMapEntryFields(mapEntry) {
  const key = mapEntry.fields.find((f) => f.number === 1);
  const value = mapEntry.fields.find((f) => f.number === 2);
  assert(key && key.fieldKind == "scalar" && key.scalar != ScalarType.BYTES && key.scalar != ScalarType.FLOAT && key.scalar != ScalarType.DOUBLE && value && value.fieldKind != "list" && value.fieldKind != "map");
  return { key, value };
}
function isEnumOpen(desc) {
  var _a2;
  return OPEN == resolveFeature("enumType", {
    proto: desc.proto,
    parent: (_a2 = desc.parent) !== null && _a2 !== void 0 ? _a2 : desc.file
  });
}
function isDelimitedEncoding(proto, parent) {
  if (proto.type == TYPE_GROUP) {
    return true;
  }
  return DELIMITED == resolveFeature("messageEncoding", {
    proto,
    parent
  });
}
function isUtf8Validated(proto, parent) {
  return VERIFY == resolveFeature("utf8Validation", {
    proto,
    parent
  });
}
function resolveFeature(name, ref) {
  var _a2, _b2;
  const featureSet = (_a2 = ref.proto.options) === null || _a2 === void 0 ? void 0 : _a2.features;
  if (featureSet) {
    const val = featureSet[name];
    if (val != 0) {
      return val;
    }
  }
  if ("kind" in ref) {
    if (ref.kind == "message") {
      return resolveFeature(name, (_b2 = ref.parent) !== null && _b2 !== void 0 ? _b2 : ref.file);
    }
    const editionDefaults = featureDefaults[ref.edition];
    if (!editionDefaults) {
      throw new Error(`feature default for edition ${ref.edition} not found`);
    }
    return editionDefaults[name];
  }
  return resolveFeature(name, ref.parent);
}
function assert(condition, msg) {
  if (!condition) {
    throw new Error(msg);
  }
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/codegenv2/boot.js
function boot(boot2) {
  const root = bootFileDescriptorProto(boot2);
  root.messageType.forEach(restoreJsonNames);
  const reg = createFileRegistry(root, () => void 0);
  return reg.getFile(root.name);
}
function bootFileDescriptorProto(init) {
  const proto = /* @__PURE__ */ Object.create({
    syntax: "",
    edition: 0
  });
  return Object.assign(proto, Object.assign(Object.assign({ $typeName: "google.protobuf.FileDescriptorProto", dependency: [], publicDependency: [], weakDependency: [], optionDependency: [], service: [], extension: [] }, init), { messageType: init.messageType.map(bootDescriptorProto), enumType: init.enumType.map(bootEnumDescriptorProto) }));
}
function bootDescriptorProto(init) {
  var _a2, _b2, _c, _d, _e, _f, _g, _h;
  const proto = /* @__PURE__ */ Object.create({
    visibility: 0
  });
  return Object.assign(proto, {
    $typeName: "google.protobuf.DescriptorProto",
    name: init.name,
    field: (_b2 = (_a2 = init.field) === null || _a2 === void 0 ? void 0 : _a2.map(bootFieldDescriptorProto)) !== null && _b2 !== void 0 ? _b2 : [],
    extension: [],
    nestedType: (_d = (_c = init.nestedType) === null || _c === void 0 ? void 0 : _c.map(bootDescriptorProto)) !== null && _d !== void 0 ? _d : [],
    enumType: (_f = (_e = init.enumType) === null || _e === void 0 ? void 0 : _e.map(bootEnumDescriptorProto)) !== null && _f !== void 0 ? _f : [],
    extensionRange: (_h = (_g = init.extensionRange) === null || _g === void 0 ? void 0 : _g.map((e) => Object.assign({ $typeName: "google.protobuf.DescriptorProto.ExtensionRange" }, e))) !== null && _h !== void 0 ? _h : [],
    oneofDecl: [],
    reservedRange: [],
    reservedName: []
  });
}
function bootFieldDescriptorProto(init) {
  const proto = /* @__PURE__ */ Object.create({
    label: 1,
    typeName: "",
    extendee: "",
    defaultValue: "",
    oneofIndex: 0,
    jsonName: "",
    proto3Optional: false
  });
  return Object.assign(proto, Object.assign(Object.assign({ $typeName: "google.protobuf.FieldDescriptorProto" }, init), { options: init.options ? bootFieldOptions(init.options) : void 0 }));
}
function bootFieldOptions(init) {
  var _a2, _b2, _c;
  const proto = /* @__PURE__ */ Object.create({
    ctype: 0,
    packed: false,
    jstype: 0,
    lazy: false,
    unverifiedLazy: false,
    deprecated: false,
    weak: false,
    debugRedact: false,
    retention: 0
  });
  return Object.assign(proto, Object.assign(Object.assign({ $typeName: "google.protobuf.FieldOptions" }, init), { targets: (_a2 = init.targets) !== null && _a2 !== void 0 ? _a2 : [], editionDefaults: (_c = (_b2 = init.editionDefaults) === null || _b2 === void 0 ? void 0 : _b2.map((e) => Object.assign({ $typeName: "google.protobuf.FieldOptions.EditionDefault" }, e))) !== null && _c !== void 0 ? _c : [], uninterpretedOption: [] }));
}
function bootEnumDescriptorProto(init) {
  const proto = /* @__PURE__ */ Object.create({
    visibility: 0
  });
  return Object.assign(proto, {
    $typeName: "google.protobuf.EnumDescriptorProto",
    name: init.name,
    reservedName: [],
    reservedRange: [],
    value: init.value.map((e) => Object.assign({ $typeName: "google.protobuf.EnumValueDescriptorProto" }, e))
  });
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/codegenv2/message.js
function messageDesc(file, path, ...paths) {
  return paths.reduce((acc, cur) => acc.nestedMessages[cur], file.messages[path]);
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/wkt/gen/google/protobuf/descriptor_pb.js
var file_google_protobuf_descriptor = /* @__PURE__ */ boot({ "name": "google/protobuf/descriptor.proto", "package": "google.protobuf", "messageType": [{ "name": "FileDescriptorSet", "field": [{ "name": "file", "number": 1, "type": 11, "label": 3, "typeName": ".google.protobuf.FileDescriptorProto" }], "extensionRange": [{ "start": 536e6, "end": 536000001 }] }, { "name": "FileDescriptorProto", "field": [{ "name": "name", "number": 1, "type": 9, "label": 1 }, { "name": "package", "number": 2, "type": 9, "label": 1 }, { "name": "dependency", "number": 3, "type": 9, "label": 3 }, { "name": "public_dependency", "number": 10, "type": 5, "label": 3 }, { "name": "weak_dependency", "number": 11, "type": 5, "label": 3 }, { "name": "option_dependency", "number": 15, "type": 9, "label": 3 }, { "name": "message_type", "number": 4, "type": 11, "label": 3, "typeName": ".google.protobuf.DescriptorProto" }, { "name": "enum_type", "number": 5, "type": 11, "label": 3, "typeName": ".google.protobuf.EnumDescriptorProto" }, { "name": "service", "number": 6, "type": 11, "label": 3, "typeName": ".google.protobuf.ServiceDescriptorProto" }, { "name": "extension", "number": 7, "type": 11, "label": 3, "typeName": ".google.protobuf.FieldDescriptorProto" }, { "name": "options", "number": 8, "type": 11, "label": 1, "typeName": ".google.protobuf.FileOptions" }, { "name": "source_code_info", "number": 9, "type": 11, "label": 1, "typeName": ".google.protobuf.SourceCodeInfo" }, { "name": "syntax", "number": 12, "type": 9, "label": 1 }, { "name": "edition", "number": 14, "type": 14, "label": 1, "typeName": ".google.protobuf.Edition" }] }, { "name": "DescriptorProto", "field": [{ "name": "name", "number": 1, "type": 9, "label": 1 }, { "name": "field", "number": 2, "type": 11, "label": 3, "typeName": ".google.protobuf.FieldDescriptorProto" }, { "name": "extension", "number": 6, "type": 11, "label": 3, "typeName": ".google.protobuf.FieldDescriptorProto" }, { "name": "nested_type", "number": 3, "type": 11, "label": 3, "typeName": ".google.protobuf.DescriptorProto" }, { "name": "enum_type", "number": 4, "type": 11, "label": 3, "typeName": ".google.protobuf.EnumDescriptorProto" }, { "name": "extension_range", "number": 5, "type": 11, "label": 3, "typeName": ".google.protobuf.DescriptorProto.ExtensionRange" }, { "name": "oneof_decl", "number": 8, "type": 11, "label": 3, "typeName": ".google.protobuf.OneofDescriptorProto" }, { "name": "options", "number": 7, "type": 11, "label": 1, "typeName": ".google.protobuf.MessageOptions" }, { "name": "reserved_range", "number": 9, "type": 11, "label": 3, "typeName": ".google.protobuf.DescriptorProto.ReservedRange" }, { "name": "reserved_name", "number": 10, "type": 9, "label": 3 }, { "name": "visibility", "number": 11, "type": 14, "label": 1, "typeName": ".google.protobuf.SymbolVisibility" }], "nestedType": [{ "name": "ExtensionRange", "field": [{ "name": "start", "number": 1, "type": 5, "label": 1 }, { "name": "end", "number": 2, "type": 5, "label": 1 }, { "name": "options", "number": 3, "type": 11, "label": 1, "typeName": ".google.protobuf.ExtensionRangeOptions" }] }, { "name": "ReservedRange", "field": [{ "name": "start", "number": 1, "type": 5, "label": 1 }, { "name": "end", "number": 2, "type": 5, "label": 1 }] }] }, { "name": "ExtensionRangeOptions", "field": [{ "name": "uninterpreted_option", "number": 999, "type": 11, "label": 3, "typeName": ".google.protobuf.UninterpretedOption" }, { "name": "declaration", "number": 2, "type": 11, "label": 3, "typeName": ".google.protobuf.ExtensionRangeOptions.Declaration", "options": { "retention": 2 } }, { "name": "features", "number": 50, "type": 11, "label": 1, "typeName": ".google.protobuf.FeatureSet" }, { "name": "verification", "number": 3, "type": 14, "label": 1, "typeName": ".google.protobuf.ExtensionRangeOptions.VerificationState", "defaultValue": "UNVERIFIED", "options": { "retention": 2 } }], "nestedType": [{ "name": "Declaration", "field": [{ "name": "number", "number": 1, "type": 5, "label": 1 }, { "name": "full_name", "number": 2, "type": 9, "label": 1 }, { "name": "type", "number": 3, "type": 9, "label": 1 }, { "name": "reserved", "number": 5, "type": 8, "label": 1 }, { "name": "repeated", "number": 6, "type": 8, "label": 1 }] }], "enumType": [{ "name": "VerificationState", "value": [{ "name": "DECLARATION", "number": 0 }, { "name": "UNVERIFIED", "number": 1 }] }], "extensionRange": [{ "start": 1e3, "end": 536870912 }] }, { "name": "FieldDescriptorProto", "field": [{ "name": "name", "number": 1, "type": 9, "label": 1 }, { "name": "number", "number": 3, "type": 5, "label": 1 }, { "name": "label", "number": 4, "type": 14, "label": 1, "typeName": ".google.protobuf.FieldDescriptorProto.Label" }, { "name": "type", "number": 5, "type": 14, "label": 1, "typeName": ".google.protobuf.FieldDescriptorProto.Type" }, { "name": "type_name", "number": 6, "type": 9, "label": 1 }, { "name": "extendee", "number": 2, "type": 9, "label": 1 }, { "name": "default_value", "number": 7, "type": 9, "label": 1 }, { "name": "oneof_index", "number": 9, "type": 5, "label": 1 }, { "name": "json_name", "number": 10, "type": 9, "label": 1 }, { "name": "options", "number": 8, "type": 11, "label": 1, "typeName": ".google.protobuf.FieldOptions" }, { "name": "proto3_optional", "number": 17, "type": 8, "label": 1 }], "enumType": [{ "name": "Type", "value": [{ "name": "TYPE_DOUBLE", "number": 1 }, { "name": "TYPE_FLOAT", "number": 2 }, { "name": "TYPE_INT64", "number": 3 }, { "name": "TYPE_UINT64", "number": 4 }, { "name": "TYPE_INT32", "number": 5 }, { "name": "TYPE_FIXED64", "number": 6 }, { "name": "TYPE_FIXED32", "number": 7 }, { "name": "TYPE_BOOL", "number": 8 }, { "name": "TYPE_STRING", "number": 9 }, { "name": "TYPE_GROUP", "number": 10 }, { "name": "TYPE_MESSAGE", "number": 11 }, { "name": "TYPE_BYTES", "number": 12 }, { "name": "TYPE_UINT32", "number": 13 }, { "name": "TYPE_ENUM", "number": 14 }, { "name": "TYPE_SFIXED32", "number": 15 }, { "name": "TYPE_SFIXED64", "number": 16 }, { "name": "TYPE_SINT32", "number": 17 }, { "name": "TYPE_SINT64", "number": 18 }] }, { "name": "Label", "value": [{ "name": "LABEL_OPTIONAL", "number": 1 }, { "name": "LABEL_REPEATED", "number": 3 }, { "name": "LABEL_REQUIRED", "number": 2 }] }] }, { "name": "OneofDescriptorProto", "field": [{ "name": "name", "number": 1, "type": 9, "label": 1 }, { "name": "options", "number": 2, "type": 11, "label": 1, "typeName": ".google.protobuf.OneofOptions" }] }, { "name": "EnumDescriptorProto", "field": [{ "name": "name", "number": 1, "type": 9, "label": 1 }, { "name": "value", "number": 2, "type": 11, "label": 3, "typeName": ".google.protobuf.EnumValueDescriptorProto" }, { "name": "options", "number": 3, "type": 11, "label": 1, "typeName": ".google.protobuf.EnumOptions" }, { "name": "reserved_range", "number": 4, "type": 11, "label": 3, "typeName": ".google.protobuf.EnumDescriptorProto.EnumReservedRange" }, { "name": "reserved_name", "number": 5, "type": 9, "label": 3 }, { "name": "visibility", "number": 6, "type": 14, "label": 1, "typeName": ".google.protobuf.SymbolVisibility" }], "nestedType": [{ "name": "EnumReservedRange", "field": [{ "name": "start", "number": 1, "type": 5, "label": 1 }, { "name": "end", "number": 2, "type": 5, "label": 1 }] }] }, { "name": "EnumValueDescriptorProto", "field": [{ "name": "name", "number": 1, "type": 9, "label": 1 }, { "name": "number", "number": 2, "type": 5, "label": 1 }, { "name": "options", "number": 3, "type": 11, "label": 1, "typeName": ".google.protobuf.EnumValueOptions" }] }, { "name": "ServiceDescriptorProto", "field": [{ "name": "name", "number": 1, "type": 9, "label": 1 }, { "name": "method", "number": 2, "type": 11, "label": 3, "typeName": ".google.protobuf.MethodDescriptorProto" }, { "name": "options", "number": 3, "type": 11, "label": 1, "typeName": ".google.protobuf.ServiceOptions" }] }, { "name": "MethodDescriptorProto", "field": [{ "name": "name", "number": 1, "type": 9, "label": 1 }, { "name": "input_type", "number": 2, "type": 9, "label": 1 }, { "name": "output_type", "number": 3, "type": 9, "label": 1 }, { "name": "options", "number": 4, "type": 11, "label": 1, "typeName": ".google.protobuf.MethodOptions" }, { "name": "client_streaming", "number": 5, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "server_streaming", "number": 6, "type": 8, "label": 1, "defaultValue": "false" }] }, { "name": "FileOptions", "field": [{ "name": "java_package", "number": 1, "type": 9, "label": 1 }, { "name": "java_outer_classname", "number": 8, "type": 9, "label": 1 }, { "name": "java_multiple_files", "number": 10, "type": 8, "label": 1, "defaultValue": "false", "options": {} }, { "name": "java_generate_equals_and_hash", "number": 20, "type": 8, "label": 1, "options": { "deprecated": true } }, { "name": "java_string_check_utf8", "number": 27, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "optimize_for", "number": 9, "type": 14, "label": 1, "typeName": ".google.protobuf.FileOptions.OptimizeMode", "defaultValue": "SPEED" }, { "name": "go_package", "number": 11, "type": 9, "label": 1 }, { "name": "cc_generic_services", "number": 16, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "java_generic_services", "number": 17, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "py_generic_services", "number": 18, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "deprecated", "number": 23, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "cc_enable_arenas", "number": 31, "type": 8, "label": 1, "defaultValue": "true" }, { "name": "objc_class_prefix", "number": 36, "type": 9, "label": 1 }, { "name": "csharp_namespace", "number": 37, "type": 9, "label": 1 }, { "name": "swift_prefix", "number": 39, "type": 9, "label": 1 }, { "name": "php_class_prefix", "number": 40, "type": 9, "label": 1 }, { "name": "php_namespace", "number": 41, "type": 9, "label": 1 }, { "name": "php_metadata_namespace", "number": 44, "type": 9, "label": 1 }, { "name": "ruby_package", "number": 45, "type": 9, "label": 1 }, { "name": "features", "number": 50, "type": 11, "label": 1, "typeName": ".google.protobuf.FeatureSet" }, { "name": "uninterpreted_option", "number": 999, "type": 11, "label": 3, "typeName": ".google.protobuf.UninterpretedOption" }], "enumType": [{ "name": "OptimizeMode", "value": [{ "name": "SPEED", "number": 1 }, { "name": "CODE_SIZE", "number": 2 }, { "name": "LITE_RUNTIME", "number": 3 }] }], "extensionRange": [{ "start": 1e3, "end": 536870912 }] }, { "name": "MessageOptions", "field": [{ "name": "message_set_wire_format", "number": 1, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "no_standard_descriptor_accessor", "number": 2, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "deprecated", "number": 3, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "map_entry", "number": 7, "type": 8, "label": 1 }, { "name": "deprecated_legacy_json_field_conflicts", "number": 11, "type": 8, "label": 1, "options": { "deprecated": true } }, { "name": "features", "number": 12, "type": 11, "label": 1, "typeName": ".google.protobuf.FeatureSet" }, { "name": "uninterpreted_option", "number": 999, "type": 11, "label": 3, "typeName": ".google.protobuf.UninterpretedOption" }], "extensionRange": [{ "start": 1e3, "end": 536870912 }] }, { "name": "FieldOptions", "field": [{ "name": "ctype", "number": 1, "type": 14, "label": 1, "typeName": ".google.protobuf.FieldOptions.CType", "defaultValue": "STRING" }, { "name": "packed", "number": 2, "type": 8, "label": 1 }, { "name": "jstype", "number": 6, "type": 14, "label": 1, "typeName": ".google.protobuf.FieldOptions.JSType", "defaultValue": "JS_NORMAL" }, { "name": "lazy", "number": 5, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "unverified_lazy", "number": 15, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "deprecated", "number": 3, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "weak", "number": 10, "type": 8, "label": 1, "defaultValue": "false", "options": { "deprecated": true } }, { "name": "debug_redact", "number": 16, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "retention", "number": 17, "type": 14, "label": 1, "typeName": ".google.protobuf.FieldOptions.OptionRetention" }, { "name": "targets", "number": 19, "type": 14, "label": 3, "typeName": ".google.protobuf.FieldOptions.OptionTargetType" }, { "name": "edition_defaults", "number": 20, "type": 11, "label": 3, "typeName": ".google.protobuf.FieldOptions.EditionDefault" }, { "name": "features", "number": 21, "type": 11, "label": 1, "typeName": ".google.protobuf.FeatureSet" }, { "name": "feature_support", "number": 22, "type": 11, "label": 1, "typeName": ".google.protobuf.FieldOptions.FeatureSupport" }, { "name": "uninterpreted_option", "number": 999, "type": 11, "label": 3, "typeName": ".google.protobuf.UninterpretedOption" }], "nestedType": [{ "name": "EditionDefault", "field": [{ "name": "edition", "number": 3, "type": 14, "label": 1, "typeName": ".google.protobuf.Edition" }, { "name": "value", "number": 2, "type": 9, "label": 1 }] }, { "name": "FeatureSupport", "field": [{ "name": "edition_introduced", "number": 1, "type": 14, "label": 1, "typeName": ".google.protobuf.Edition" }, { "name": "edition_deprecated", "number": 2, "type": 14, "label": 1, "typeName": ".google.protobuf.Edition" }, { "name": "deprecation_warning", "number": 3, "type": 9, "label": 1 }, { "name": "edition_removed", "number": 4, "type": 14, "label": 1, "typeName": ".google.protobuf.Edition" }, { "name": "removal_error", "number": 5, "type": 9, "label": 1 }] }], "enumType": [{ "name": "CType", "value": [{ "name": "STRING", "number": 0 }, { "name": "CORD", "number": 1 }, { "name": "STRING_PIECE", "number": 2 }] }, { "name": "JSType", "value": [{ "name": "JS_NORMAL", "number": 0 }, { "name": "JS_STRING", "number": 1 }, { "name": "JS_NUMBER", "number": 2 }] }, { "name": "OptionRetention", "value": [{ "name": "RETENTION_UNKNOWN", "number": 0 }, { "name": "RETENTION_RUNTIME", "number": 1 }, { "name": "RETENTION_SOURCE", "number": 2 }] }, { "name": "OptionTargetType", "value": [{ "name": "TARGET_TYPE_UNKNOWN", "number": 0 }, { "name": "TARGET_TYPE_FILE", "number": 1 }, { "name": "TARGET_TYPE_EXTENSION_RANGE", "number": 2 }, { "name": "TARGET_TYPE_MESSAGE", "number": 3 }, { "name": "TARGET_TYPE_FIELD", "number": 4 }, { "name": "TARGET_TYPE_ONEOF", "number": 5 }, { "name": "TARGET_TYPE_ENUM", "number": 6 }, { "name": "TARGET_TYPE_ENUM_ENTRY", "number": 7 }, { "name": "TARGET_TYPE_SERVICE", "number": 8 }, { "name": "TARGET_TYPE_METHOD", "number": 9 }] }], "extensionRange": [{ "start": 1e3, "end": 536870912 }] }, { "name": "OneofOptions", "field": [{ "name": "features", "number": 1, "type": 11, "label": 1, "typeName": ".google.protobuf.FeatureSet" }, { "name": "uninterpreted_option", "number": 999, "type": 11, "label": 3, "typeName": ".google.protobuf.UninterpretedOption" }], "extensionRange": [{ "start": 1e3, "end": 536870912 }] }, { "name": "EnumOptions", "field": [{ "name": "allow_alias", "number": 2, "type": 8, "label": 1 }, { "name": "deprecated", "number": 3, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "deprecated_legacy_json_field_conflicts", "number": 6, "type": 8, "label": 1, "options": { "deprecated": true } }, { "name": "features", "number": 7, "type": 11, "label": 1, "typeName": ".google.protobuf.FeatureSet" }, { "name": "uninterpreted_option", "number": 999, "type": 11, "label": 3, "typeName": ".google.protobuf.UninterpretedOption" }], "extensionRange": [{ "start": 1e3, "end": 536870912 }] }, { "name": "EnumValueOptions", "field": [{ "name": "deprecated", "number": 1, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "features", "number": 2, "type": 11, "label": 1, "typeName": ".google.protobuf.FeatureSet" }, { "name": "debug_redact", "number": 3, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "feature_support", "number": 4, "type": 11, "label": 1, "typeName": ".google.protobuf.FieldOptions.FeatureSupport" }, { "name": "uninterpreted_option", "number": 999, "type": 11, "label": 3, "typeName": ".google.protobuf.UninterpretedOption" }], "extensionRange": [{ "start": 1e3, "end": 536870912 }] }, { "name": "ServiceOptions", "field": [{ "name": "features", "number": 34, "type": 11, "label": 1, "typeName": ".google.protobuf.FeatureSet" }, { "name": "deprecated", "number": 33, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "uninterpreted_option", "number": 999, "type": 11, "label": 3, "typeName": ".google.protobuf.UninterpretedOption" }], "extensionRange": [{ "start": 1e3, "end": 536870912 }] }, { "name": "MethodOptions", "field": [{ "name": "deprecated", "number": 33, "type": 8, "label": 1, "defaultValue": "false" }, { "name": "idempotency_level", "number": 34, "type": 14, "label": 1, "typeName": ".google.protobuf.MethodOptions.IdempotencyLevel", "defaultValue": "IDEMPOTENCY_UNKNOWN" }, { "name": "features", "number": 35, "type": 11, "label": 1, "typeName": ".google.protobuf.FeatureSet" }, { "name": "uninterpreted_option", "number": 999, "type": 11, "label": 3, "typeName": ".google.protobuf.UninterpretedOption" }], "enumType": [{ "name": "IdempotencyLevel", "value": [{ "name": "IDEMPOTENCY_UNKNOWN", "number": 0 }, { "name": "NO_SIDE_EFFECTS", "number": 1 }, { "name": "IDEMPOTENT", "number": 2 }] }], "extensionRange": [{ "start": 1e3, "end": 536870912 }] }, { "name": "UninterpretedOption", "field": [{ "name": "name", "number": 2, "type": 11, "label": 3, "typeName": ".google.protobuf.UninterpretedOption.NamePart" }, { "name": "identifier_value", "number": 3, "type": 9, "label": 1 }, { "name": "positive_int_value", "number": 4, "type": 4, "label": 1 }, { "name": "negative_int_value", "number": 5, "type": 3, "label": 1 }, { "name": "double_value", "number": 6, "type": 1, "label": 1 }, { "name": "string_value", "number": 7, "type": 12, "label": 1 }, { "name": "aggregate_value", "number": 8, "type": 9, "label": 1 }], "nestedType": [{ "name": "NamePart", "field": [{ "name": "name_part", "number": 1, "type": 9, "label": 2 }, { "name": "is_extension", "number": 2, "type": 8, "label": 2 }] }] }, { "name": "FeatureSet", "field": [{ "name": "field_presence", "number": 1, "type": 14, "label": 1, "typeName": ".google.protobuf.FeatureSet.FieldPresence", "options": { "retention": 1, "targets": [4, 1], "editionDefaults": [{ "value": "EXPLICIT", "edition": 900 }, { "value": "IMPLICIT", "edition": 999 }, { "value": "EXPLICIT", "edition": 1e3 }] } }, { "name": "enum_type", "number": 2, "type": 14, "label": 1, "typeName": ".google.protobuf.FeatureSet.EnumType", "options": { "retention": 1, "targets": [6, 1], "editionDefaults": [{ "value": "CLOSED", "edition": 900 }, { "value": "OPEN", "edition": 999 }] } }, { "name": "repeated_field_encoding", "number": 3, "type": 14, "label": 1, "typeName": ".google.protobuf.FeatureSet.RepeatedFieldEncoding", "options": { "retention": 1, "targets": [4, 1], "editionDefaults": [{ "value": "EXPANDED", "edition": 900 }, { "value": "PACKED", "edition": 999 }] } }, { "name": "utf8_validation", "number": 4, "type": 14, "label": 1, "typeName": ".google.protobuf.FeatureSet.Utf8Validation", "options": { "retention": 1, "targets": [4, 1], "editionDefaults": [{ "value": "NONE", "edition": 900 }, { "value": "VERIFY", "edition": 999 }] } }, { "name": "message_encoding", "number": 5, "type": 14, "label": 1, "typeName": ".google.protobuf.FeatureSet.MessageEncoding", "options": { "retention": 1, "targets": [4, 1], "editionDefaults": [{ "value": "LENGTH_PREFIXED", "edition": 900 }] } }, { "name": "json_format", "number": 6, "type": 14, "label": 1, "typeName": ".google.protobuf.FeatureSet.JsonFormat", "options": { "retention": 1, "targets": [3, 6, 1], "editionDefaults": [{ "value": "LEGACY_BEST_EFFORT", "edition": 900 }, { "value": "ALLOW", "edition": 999 }] } }, { "name": "enforce_naming_style", "number": 7, "type": 14, "label": 1, "typeName": ".google.protobuf.FeatureSet.EnforceNamingStyle", "options": { "retention": 2, "targets": [1, 2, 3, 4, 5, 6, 7, 8, 9], "editionDefaults": [{ "value": "STYLE_LEGACY", "edition": 900 }, { "value": "STYLE2024", "edition": 1001 }] } }, { "name": "default_symbol_visibility", "number": 8, "type": 14, "label": 1, "typeName": ".google.protobuf.FeatureSet.VisibilityFeature.DefaultSymbolVisibility", "options": { "retention": 2, "targets": [1], "editionDefaults": [{ "value": "EXPORT_ALL", "edition": 900 }, { "value": "EXPORT_TOP_LEVEL", "edition": 1001 }] } }], "nestedType": [{ "name": "VisibilityFeature", "enumType": [{ "name": "DefaultSymbolVisibility", "value": [{ "name": "DEFAULT_SYMBOL_VISIBILITY_UNKNOWN", "number": 0 }, { "name": "EXPORT_ALL", "number": 1 }, { "name": "EXPORT_TOP_LEVEL", "number": 2 }, { "name": "LOCAL_ALL", "number": 3 }, { "name": "STRICT", "number": 4 }] }] }], "enumType": [{ "name": "FieldPresence", "value": [{ "name": "FIELD_PRESENCE_UNKNOWN", "number": 0 }, { "name": "EXPLICIT", "number": 1 }, { "name": "IMPLICIT", "number": 2 }, { "name": "LEGACY_REQUIRED", "number": 3 }] }, { "name": "EnumType", "value": [{ "name": "ENUM_TYPE_UNKNOWN", "number": 0 }, { "name": "OPEN", "number": 1 }, { "name": "CLOSED", "number": 2 }] }, { "name": "RepeatedFieldEncoding", "value": [{ "name": "REPEATED_FIELD_ENCODING_UNKNOWN", "number": 0 }, { "name": "PACKED", "number": 1 }, { "name": "EXPANDED", "number": 2 }] }, { "name": "Utf8Validation", "value": [{ "name": "UTF8_VALIDATION_UNKNOWN", "number": 0 }, { "name": "VERIFY", "number": 2 }, { "name": "NONE", "number": 3 }] }, { "name": "MessageEncoding", "value": [{ "name": "MESSAGE_ENCODING_UNKNOWN", "number": 0 }, { "name": "LENGTH_PREFIXED", "number": 1 }, { "name": "DELIMITED", "number": 2 }] }, { "name": "JsonFormat", "value": [{ "name": "JSON_FORMAT_UNKNOWN", "number": 0 }, { "name": "ALLOW", "number": 1 }, { "name": "LEGACY_BEST_EFFORT", "number": 2 }] }, { "name": "EnforceNamingStyle", "value": [{ "name": "ENFORCE_NAMING_STYLE_UNKNOWN", "number": 0 }, { "name": "STYLE2024", "number": 1 }, { "name": "STYLE_LEGACY", "number": 2 }] }], "extensionRange": [{ "start": 1e3, "end": 9995 }, { "start": 9995, "end": 1e4 }, { "start": 1e4, "end": 10001 }] }, { "name": "FeatureSetDefaults", "field": [{ "name": "defaults", "number": 1, "type": 11, "label": 3, "typeName": ".google.protobuf.FeatureSetDefaults.FeatureSetEditionDefault" }, { "name": "minimum_edition", "number": 4, "type": 14, "label": 1, "typeName": ".google.protobuf.Edition" }, { "name": "maximum_edition", "number": 5, "type": 14, "label": 1, "typeName": ".google.protobuf.Edition" }], "nestedType": [{ "name": "FeatureSetEditionDefault", "field": [{ "name": "edition", "number": 3, "type": 14, "label": 1, "typeName": ".google.protobuf.Edition" }, { "name": "overridable_features", "number": 4, "type": 11, "label": 1, "typeName": ".google.protobuf.FeatureSet" }, { "name": "fixed_features", "number": 5, "type": 11, "label": 1, "typeName": ".google.protobuf.FeatureSet" }] }] }, { "name": "SourceCodeInfo", "field": [{ "name": "location", "number": 1, "type": 11, "label": 3, "typeName": ".google.protobuf.SourceCodeInfo.Location" }], "nestedType": [{ "name": "Location", "field": [{ "name": "path", "number": 1, "type": 5, "label": 3, "options": { "packed": true } }, { "name": "span", "number": 2, "type": 5, "label": 3, "options": { "packed": true } }, { "name": "leading_comments", "number": 3, "type": 9, "label": 1 }, { "name": "trailing_comments", "number": 4, "type": 9, "label": 1 }, { "name": "leading_detached_comments", "number": 6, "type": 9, "label": 3 }] }], "extensionRange": [{ "start": 536e6, "end": 536000001 }] }, { "name": "GeneratedCodeInfo", "field": [{ "name": "annotation", "number": 1, "type": 11, "label": 3, "typeName": ".google.protobuf.GeneratedCodeInfo.Annotation" }], "nestedType": [{ "name": "Annotation", "field": [{ "name": "path", "number": 1, "type": 5, "label": 3, "options": { "packed": true } }, { "name": "source_file", "number": 2, "type": 9, "label": 1 }, { "name": "begin", "number": 3, "type": 5, "label": 1 }, { "name": "end", "number": 4, "type": 5, "label": 1 }, { "name": "semantic", "number": 5, "type": 14, "label": 1, "typeName": ".google.protobuf.GeneratedCodeInfo.Annotation.Semantic" }], "enumType": [{ "name": "Semantic", "value": [{ "name": "NONE", "number": 0 }, { "name": "SET", "number": 1 }, { "name": "ALIAS", "number": 2 }] }] }] }], "enumType": [{ "name": "Edition", "value": [{ "name": "EDITION_UNKNOWN", "number": 0 }, { "name": "EDITION_LEGACY", "number": 900 }, { "name": "EDITION_PROTO2", "number": 998 }, { "name": "EDITION_PROTO3", "number": 999 }, { "name": "EDITION_2023", "number": 1e3 }, { "name": "EDITION_2024", "number": 1001 }, { "name": "EDITION_UNSTABLE", "number": 9999 }, { "name": "EDITION_1_TEST_ONLY", "number": 1 }, { "name": "EDITION_2_TEST_ONLY", "number": 2 }, { "name": "EDITION_99997_TEST_ONLY", "number": 99997 }, { "name": "EDITION_99998_TEST_ONLY", "number": 99998 }, { "name": "EDITION_99999_TEST_ONLY", "number": 99999 }, { "name": "EDITION_MAX", "number": 2147483647 }] }, { "name": "SymbolVisibility", "value": [{ "name": "VISIBILITY_UNSET", "number": 0 }, { "name": "VISIBILITY_LOCAL", "number": 1 }, { "name": "VISIBILITY_EXPORT", "number": 2 }] }] });
var FileDescriptorProtoSchema = /* @__PURE__ */ messageDesc(file_google_protobuf_descriptor, 1);
var ExtensionRangeOptions_VerificationState;
(function(ExtensionRangeOptions_VerificationState2) {
  ExtensionRangeOptions_VerificationState2[ExtensionRangeOptions_VerificationState2["DECLARATION"] = 0] = "DECLARATION";
  ExtensionRangeOptions_VerificationState2[ExtensionRangeOptions_VerificationState2["UNVERIFIED"] = 1] = "UNVERIFIED";
})(ExtensionRangeOptions_VerificationState || (ExtensionRangeOptions_VerificationState = {}));
var FieldDescriptorProto_Type;
(function(FieldDescriptorProto_Type2) {
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["DOUBLE"] = 1] = "DOUBLE";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["FLOAT"] = 2] = "FLOAT";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["INT64"] = 3] = "INT64";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["UINT64"] = 4] = "UINT64";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["INT32"] = 5] = "INT32";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["FIXED64"] = 6] = "FIXED64";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["FIXED32"] = 7] = "FIXED32";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["BOOL"] = 8] = "BOOL";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["STRING"] = 9] = "STRING";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["GROUP"] = 10] = "GROUP";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["MESSAGE"] = 11] = "MESSAGE";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["BYTES"] = 12] = "BYTES";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["UINT32"] = 13] = "UINT32";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["ENUM"] = 14] = "ENUM";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["SFIXED32"] = 15] = "SFIXED32";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["SFIXED64"] = 16] = "SFIXED64";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["SINT32"] = 17] = "SINT32";
  FieldDescriptorProto_Type2[FieldDescriptorProto_Type2["SINT64"] = 18] = "SINT64";
})(FieldDescriptorProto_Type || (FieldDescriptorProto_Type = {}));
var FieldDescriptorProto_Label;
(function(FieldDescriptorProto_Label2) {
  FieldDescriptorProto_Label2[FieldDescriptorProto_Label2["OPTIONAL"] = 1] = "OPTIONAL";
  FieldDescriptorProto_Label2[FieldDescriptorProto_Label2["REPEATED"] = 3] = "REPEATED";
  FieldDescriptorProto_Label2[FieldDescriptorProto_Label2["REQUIRED"] = 2] = "REQUIRED";
})(FieldDescriptorProto_Label || (FieldDescriptorProto_Label = {}));
var FileOptions_OptimizeMode;
(function(FileOptions_OptimizeMode2) {
  FileOptions_OptimizeMode2[FileOptions_OptimizeMode2["SPEED"] = 1] = "SPEED";
  FileOptions_OptimizeMode2[FileOptions_OptimizeMode2["CODE_SIZE"] = 2] = "CODE_SIZE";
  FileOptions_OptimizeMode2[FileOptions_OptimizeMode2["LITE_RUNTIME"] = 3] = "LITE_RUNTIME";
})(FileOptions_OptimizeMode || (FileOptions_OptimizeMode = {}));
var FieldOptions_CType;
(function(FieldOptions_CType2) {
  FieldOptions_CType2[FieldOptions_CType2["STRING"] = 0] = "STRING";
  FieldOptions_CType2[FieldOptions_CType2["CORD"] = 1] = "CORD";
  FieldOptions_CType2[FieldOptions_CType2["STRING_PIECE"] = 2] = "STRING_PIECE";
})(FieldOptions_CType || (FieldOptions_CType = {}));
var FieldOptions_JSType;
(function(FieldOptions_JSType2) {
  FieldOptions_JSType2[FieldOptions_JSType2["JS_NORMAL"] = 0] = "JS_NORMAL";
  FieldOptions_JSType2[FieldOptions_JSType2["JS_STRING"] = 1] = "JS_STRING";
  FieldOptions_JSType2[FieldOptions_JSType2["JS_NUMBER"] = 2] = "JS_NUMBER";
})(FieldOptions_JSType || (FieldOptions_JSType = {}));
var FieldOptions_OptionRetention;
(function(FieldOptions_OptionRetention2) {
  FieldOptions_OptionRetention2[FieldOptions_OptionRetention2["RETENTION_UNKNOWN"] = 0] = "RETENTION_UNKNOWN";
  FieldOptions_OptionRetention2[FieldOptions_OptionRetention2["RETENTION_RUNTIME"] = 1] = "RETENTION_RUNTIME";
  FieldOptions_OptionRetention2[FieldOptions_OptionRetention2["RETENTION_SOURCE"] = 2] = "RETENTION_SOURCE";
})(FieldOptions_OptionRetention || (FieldOptions_OptionRetention = {}));
var FieldOptions_OptionTargetType;
(function(FieldOptions_OptionTargetType2) {
  FieldOptions_OptionTargetType2[FieldOptions_OptionTargetType2["TARGET_TYPE_UNKNOWN"] = 0] = "TARGET_TYPE_UNKNOWN";
  FieldOptions_OptionTargetType2[FieldOptions_OptionTargetType2["TARGET_TYPE_FILE"] = 1] = "TARGET_TYPE_FILE";
  FieldOptions_OptionTargetType2[FieldOptions_OptionTargetType2["TARGET_TYPE_EXTENSION_RANGE"] = 2] = "TARGET_TYPE_EXTENSION_RANGE";
  FieldOptions_OptionTargetType2[FieldOptions_OptionTargetType2["TARGET_TYPE_MESSAGE"] = 3] = "TARGET_TYPE_MESSAGE";
  FieldOptions_OptionTargetType2[FieldOptions_OptionTargetType2["TARGET_TYPE_FIELD"] = 4] = "TARGET_TYPE_FIELD";
  FieldOptions_OptionTargetType2[FieldOptions_OptionTargetType2["TARGET_TYPE_ONEOF"] = 5] = "TARGET_TYPE_ONEOF";
  FieldOptions_OptionTargetType2[FieldOptions_OptionTargetType2["TARGET_TYPE_ENUM"] = 6] = "TARGET_TYPE_ENUM";
  FieldOptions_OptionTargetType2[FieldOptions_OptionTargetType2["TARGET_TYPE_ENUM_ENTRY"] = 7] = "TARGET_TYPE_ENUM_ENTRY";
  FieldOptions_OptionTargetType2[FieldOptions_OptionTargetType2["TARGET_TYPE_SERVICE"] = 8] = "TARGET_TYPE_SERVICE";
  FieldOptions_OptionTargetType2[FieldOptions_OptionTargetType2["TARGET_TYPE_METHOD"] = 9] = "TARGET_TYPE_METHOD";
})(FieldOptions_OptionTargetType || (FieldOptions_OptionTargetType = {}));
var MethodOptions_IdempotencyLevel;
(function(MethodOptions_IdempotencyLevel2) {
  MethodOptions_IdempotencyLevel2[MethodOptions_IdempotencyLevel2["IDEMPOTENCY_UNKNOWN"] = 0] = "IDEMPOTENCY_UNKNOWN";
  MethodOptions_IdempotencyLevel2[MethodOptions_IdempotencyLevel2["NO_SIDE_EFFECTS"] = 1] = "NO_SIDE_EFFECTS";
  MethodOptions_IdempotencyLevel2[MethodOptions_IdempotencyLevel2["IDEMPOTENT"] = 2] = "IDEMPOTENT";
})(MethodOptions_IdempotencyLevel || (MethodOptions_IdempotencyLevel = {}));
var FeatureSet_VisibilityFeature_DefaultSymbolVisibility;
(function(FeatureSet_VisibilityFeature_DefaultSymbolVisibility2) {
  FeatureSet_VisibilityFeature_DefaultSymbolVisibility2[FeatureSet_VisibilityFeature_DefaultSymbolVisibility2["DEFAULT_SYMBOL_VISIBILITY_UNKNOWN"] = 0] = "DEFAULT_SYMBOL_VISIBILITY_UNKNOWN";
  FeatureSet_VisibilityFeature_DefaultSymbolVisibility2[FeatureSet_VisibilityFeature_DefaultSymbolVisibility2["EXPORT_ALL"] = 1] = "EXPORT_ALL";
  FeatureSet_VisibilityFeature_DefaultSymbolVisibility2[FeatureSet_VisibilityFeature_DefaultSymbolVisibility2["EXPORT_TOP_LEVEL"] = 2] = "EXPORT_TOP_LEVEL";
  FeatureSet_VisibilityFeature_DefaultSymbolVisibility2[FeatureSet_VisibilityFeature_DefaultSymbolVisibility2["LOCAL_ALL"] = 3] = "LOCAL_ALL";
  FeatureSet_VisibilityFeature_DefaultSymbolVisibility2[FeatureSet_VisibilityFeature_DefaultSymbolVisibility2["STRICT"] = 4] = "STRICT";
})(FeatureSet_VisibilityFeature_DefaultSymbolVisibility || (FeatureSet_VisibilityFeature_DefaultSymbolVisibility = {}));
var FeatureSet_FieldPresence;
(function(FeatureSet_FieldPresence2) {
  FeatureSet_FieldPresence2[FeatureSet_FieldPresence2["FIELD_PRESENCE_UNKNOWN"] = 0] = "FIELD_PRESENCE_UNKNOWN";
  FeatureSet_FieldPresence2[FeatureSet_FieldPresence2["EXPLICIT"] = 1] = "EXPLICIT";
  FeatureSet_FieldPresence2[FeatureSet_FieldPresence2["IMPLICIT"] = 2] = "IMPLICIT";
  FeatureSet_FieldPresence2[FeatureSet_FieldPresence2["LEGACY_REQUIRED"] = 3] = "LEGACY_REQUIRED";
})(FeatureSet_FieldPresence || (FeatureSet_FieldPresence = {}));
var FeatureSet_EnumType;
(function(FeatureSet_EnumType2) {
  FeatureSet_EnumType2[FeatureSet_EnumType2["ENUM_TYPE_UNKNOWN"] = 0] = "ENUM_TYPE_UNKNOWN";
  FeatureSet_EnumType2[FeatureSet_EnumType2["OPEN"] = 1] = "OPEN";
  FeatureSet_EnumType2[FeatureSet_EnumType2["CLOSED"] = 2] = "CLOSED";
})(FeatureSet_EnumType || (FeatureSet_EnumType = {}));
var FeatureSet_RepeatedFieldEncoding;
(function(FeatureSet_RepeatedFieldEncoding2) {
  FeatureSet_RepeatedFieldEncoding2[FeatureSet_RepeatedFieldEncoding2["REPEATED_FIELD_ENCODING_UNKNOWN"] = 0] = "REPEATED_FIELD_ENCODING_UNKNOWN";
  FeatureSet_RepeatedFieldEncoding2[FeatureSet_RepeatedFieldEncoding2["PACKED"] = 1] = "PACKED";
  FeatureSet_RepeatedFieldEncoding2[FeatureSet_RepeatedFieldEncoding2["EXPANDED"] = 2] = "EXPANDED";
})(FeatureSet_RepeatedFieldEncoding || (FeatureSet_RepeatedFieldEncoding = {}));
var FeatureSet_Utf8Validation;
(function(FeatureSet_Utf8Validation2) {
  FeatureSet_Utf8Validation2[FeatureSet_Utf8Validation2["UTF8_VALIDATION_UNKNOWN"] = 0] = "UTF8_VALIDATION_UNKNOWN";
  FeatureSet_Utf8Validation2[FeatureSet_Utf8Validation2["VERIFY"] = 2] = "VERIFY";
  FeatureSet_Utf8Validation2[FeatureSet_Utf8Validation2["NONE"] = 3] = "NONE";
})(FeatureSet_Utf8Validation || (FeatureSet_Utf8Validation = {}));
var FeatureSet_MessageEncoding;
(function(FeatureSet_MessageEncoding2) {
  FeatureSet_MessageEncoding2[FeatureSet_MessageEncoding2["MESSAGE_ENCODING_UNKNOWN"] = 0] = "MESSAGE_ENCODING_UNKNOWN";
  FeatureSet_MessageEncoding2[FeatureSet_MessageEncoding2["LENGTH_PREFIXED"] = 1] = "LENGTH_PREFIXED";
  FeatureSet_MessageEncoding2[FeatureSet_MessageEncoding2["DELIMITED"] = 2] = "DELIMITED";
})(FeatureSet_MessageEncoding || (FeatureSet_MessageEncoding = {}));
var FeatureSet_JsonFormat;
(function(FeatureSet_JsonFormat2) {
  FeatureSet_JsonFormat2[FeatureSet_JsonFormat2["JSON_FORMAT_UNKNOWN"] = 0] = "JSON_FORMAT_UNKNOWN";
  FeatureSet_JsonFormat2[FeatureSet_JsonFormat2["ALLOW"] = 1] = "ALLOW";
  FeatureSet_JsonFormat2[FeatureSet_JsonFormat2["LEGACY_BEST_EFFORT"] = 2] = "LEGACY_BEST_EFFORT";
})(FeatureSet_JsonFormat || (FeatureSet_JsonFormat = {}));
var FeatureSet_EnforceNamingStyle;
(function(FeatureSet_EnforceNamingStyle2) {
  FeatureSet_EnforceNamingStyle2[FeatureSet_EnforceNamingStyle2["ENFORCE_NAMING_STYLE_UNKNOWN"] = 0] = "ENFORCE_NAMING_STYLE_UNKNOWN";
  FeatureSet_EnforceNamingStyle2[FeatureSet_EnforceNamingStyle2["STYLE2024"] = 1] = "STYLE2024";
  FeatureSet_EnforceNamingStyle2[FeatureSet_EnforceNamingStyle2["STYLE_LEGACY"] = 2] = "STYLE_LEGACY";
})(FeatureSet_EnforceNamingStyle || (FeatureSet_EnforceNamingStyle = {}));
var GeneratedCodeInfo_Annotation_Semantic;
(function(GeneratedCodeInfo_Annotation_Semantic2) {
  GeneratedCodeInfo_Annotation_Semantic2[GeneratedCodeInfo_Annotation_Semantic2["NONE"] = 0] = "NONE";
  GeneratedCodeInfo_Annotation_Semantic2[GeneratedCodeInfo_Annotation_Semantic2["SET"] = 1] = "SET";
  GeneratedCodeInfo_Annotation_Semantic2[GeneratedCodeInfo_Annotation_Semantic2["ALIAS"] = 2] = "ALIAS";
})(GeneratedCodeInfo_Annotation_Semantic || (GeneratedCodeInfo_Annotation_Semantic = {}));
var Edition;
(function(Edition2) {
  Edition2[Edition2["EDITION_UNKNOWN"] = 0] = "EDITION_UNKNOWN";
  Edition2[Edition2["EDITION_LEGACY"] = 900] = "EDITION_LEGACY";
  Edition2[Edition2["EDITION_PROTO2"] = 998] = "EDITION_PROTO2";
  Edition2[Edition2["EDITION_PROTO3"] = 999] = "EDITION_PROTO3";
  Edition2[Edition2["EDITION_2023"] = 1e3] = "EDITION_2023";
  Edition2[Edition2["EDITION_2024"] = 1001] = "EDITION_2024";
  Edition2[Edition2["EDITION_UNSTABLE"] = 9999] = "EDITION_UNSTABLE";
  Edition2[Edition2["EDITION_1_TEST_ONLY"] = 1] = "EDITION_1_TEST_ONLY";
  Edition2[Edition2["EDITION_2_TEST_ONLY"] = 2] = "EDITION_2_TEST_ONLY";
  Edition2[Edition2["EDITION_99997_TEST_ONLY"] = 99997] = "EDITION_99997_TEST_ONLY";
  Edition2[Edition2["EDITION_99998_TEST_ONLY"] = 99998] = "EDITION_99998_TEST_ONLY";
  Edition2[Edition2["EDITION_99999_TEST_ONLY"] = 99999] = "EDITION_99999_TEST_ONLY";
  Edition2[Edition2["EDITION_MAX"] = 2147483647] = "EDITION_MAX";
})(Edition || (Edition = {}));
var SymbolVisibility;
(function(SymbolVisibility2) {
  SymbolVisibility2[SymbolVisibility2["VISIBILITY_UNSET"] = 0] = "VISIBILITY_UNSET";
  SymbolVisibility2[SymbolVisibility2["VISIBILITY_LOCAL"] = 1] = "VISIBILITY_LOCAL";
  SymbolVisibility2[SymbolVisibility2["VISIBILITY_EXPORT"] = 2] = "VISIBILITY_EXPORT";
})(SymbolVisibility || (SymbolVisibility = {}));

// ../../node_modules/@bufbuild/protobuf/dist/esm/from-binary.js
function makeReadContext(options) {
  return Object.assign(Object.assign({ readUnknownFields: true, recursionLimit: 100 }, options), { depth: 0 });
}
function fromBinary(schema, bytes, options) {
  const msg = reflect(schema, void 0, false);
  readMessage(msg, new BinaryReader(bytes), makeReadContext(options), false, bytes.byteLength);
  return msg.message;
}
function readMessage(message, reader, ctx, delimited, lengthOrDelimitedFieldNo) {
  var _a2;
  if (++ctx.depth > ctx.recursionLimit) {
    throw new Error(`cannot decode ${message.desc} from binary: maximum recursion depth of ${ctx.recursionLimit} reached`);
  }
  const end = delimited ? reader.len : reader.pos + lengthOrDelimitedFieldNo;
  let fieldNo;
  let wireType;
  const unknownFields = (_a2 = message.getUnknown()) !== null && _a2 !== void 0 ? _a2 : [];
  while (reader.pos < end) {
    [fieldNo, wireType] = reader.tag();
    if (delimited && wireType == WireType.EndGroup) {
      break;
    }
    const field = message.findNumber(fieldNo);
    if (!field) {
      const recursionLimit = ctx.recursionLimit - ctx.depth;
      const data = reader.skip(wireType, fieldNo, recursionLimit);
      if (ctx.readUnknownFields) {
        unknownFields.push({ no: fieldNo, wireType, data });
      }
      continue;
    }
    readField(message, reader, field, wireType, ctx);
  }
  if (delimited) {
    if (wireType != WireType.EndGroup || fieldNo !== lengthOrDelimitedFieldNo) {
      throw new Error("invalid end group tag");
    }
  }
  if (unknownFields.length > 0) {
    message.setUnknown(unknownFields);
  }
  ctx.depth--;
}
function readField(message, reader, field, wireType, ctx) {
  var _a2;
  switch (field.fieldKind) {
    case "scalar":
      message.set(field, readScalar(reader, field.scalar, field.utf8Validation));
      break;
    case "enum":
      const val = readScalar(reader, ScalarType.INT32);
      if (field.enum.open) {
        message.set(field, val);
      } else {
        const ok = field.enum.values.some((v) => v.number === val);
        if (ok) {
          message.set(field, val);
        } else if (ctx.readUnknownFields) {
          const bytes = [];
          varint32write(val, bytes);
          const unknownFields = (_a2 = message.getUnknown()) !== null && _a2 !== void 0 ? _a2 : [];
          unknownFields.push({
            no: field.number,
            wireType,
            data: new Uint8Array(bytes)
          });
          message.setUnknown(unknownFields);
        }
      }
      break;
    case "message":
      message.set(field, readMessageField(reader, ctx, field, message.get(field)));
      break;
    case "list":
      readListField(reader, wireType, message.get(field), ctx);
      break;
    case "map":
      readMapEntry(reader, message.get(field), ctx);
      break;
  }
}
function readMapEntry(reader, map, ctx) {
  const field = map.field();
  let key;
  let val;
  const len = reader.uint32();
  const end = reader.pos + len;
  while (reader.pos < end) {
    const [fieldNo] = reader.tag();
    switch (fieldNo) {
      case 1:
        key = readScalar(reader, field.mapKey, field.utf8Validation);
        break;
      case 2:
        switch (field.mapKind) {
          case "scalar":
            val = readScalar(reader, field.scalar, field.utf8Validation);
            break;
          case "enum":
            val = reader.int32();
            break;
          case "message":
            val = readMessageField(reader, ctx, field);
            break;
        }
        break;
    }
  }
  if (key === void 0) {
    key = scalarZeroValue(field.mapKey, false);
  }
  if (val === void 0) {
    switch (field.mapKind) {
      case "scalar":
        val = scalarZeroValue(field.scalar, false);
        break;
      case "enum":
        val = field.enum.values[0].number;
        break;
      case "message":
        val = reflect(field.message, void 0, false);
        break;
    }
  }
  map.set(key, val);
}
function readListField(reader, wireType, list, ctx) {
  var _a2;
  const field = list.field();
  if (field.listKind === "message") {
    list.add(readMessageField(reader, ctx, field));
    return;
  }
  const scalarType = (_a2 = field.scalar) !== null && _a2 !== void 0 ? _a2 : ScalarType.INT32;
  const packed = wireType == WireType.LengthDelimited && scalarType != ScalarType.STRING && scalarType != ScalarType.BYTES;
  if (!packed) {
    list.add(readScalar(reader, scalarType, field.utf8Validation));
    return;
  }
  const e = reader.uint32() + reader.pos;
  while (reader.pos < e) {
    list.add(readScalar(reader, scalarType, field.utf8Validation));
  }
}
function readMessageField(reader, ctx, field, mergeMessage) {
  const delimited = field.delimitedEncoding;
  const message = mergeMessage !== null && mergeMessage !== void 0 ? mergeMessage : reflect(field.message, void 0, false);
  readMessage(message, reader, ctx, delimited, delimited ? field.number : reader.uint32());
  return message;
}
function readScalar(reader, type, validateUtf8 = false) {
  switch (type) {
    case ScalarType.STRING:
      return reader.string(validateUtf8);
    case ScalarType.BOOL:
      return reader.bool();
    case ScalarType.DOUBLE:
      return reader.double();
    case ScalarType.FLOAT:
      return reader.float();
    case ScalarType.INT32:
      return reader.int32();
    case ScalarType.INT64:
      return reader.int64();
    case ScalarType.UINT64:
      return reader.uint64();
    case ScalarType.FIXED64:
      return reader.fixed64();
    case ScalarType.BYTES:
      return reader.bytes();
    case ScalarType.FIXED32:
      return reader.fixed32();
    case ScalarType.SFIXED32:
      return reader.sfixed32();
    case ScalarType.SFIXED64:
      return reader.sfixed64();
    case ScalarType.SINT64:
      return reader.sint64();
    case ScalarType.UINT32:
      return reader.uint32();
    case ScalarType.SINT32:
      return reader.sint32();
  }
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/codegenv2/file.js
function fileDesc(b64, imports) {
  var _a2;
  const root = fromBinary(FileDescriptorProtoSchema, base64Decode(b64));
  root.messageType.forEach(restoreJsonNames);
  root.dependency = (_a2 = imports === null || imports === void 0 ? void 0 : imports.map((f) => f.proto.name)) !== null && _a2 !== void 0 ? _a2 : [];
  const reg = createFileRegistry(root, (protoFileName) => imports === null || imports === void 0 ? void 0 : imports.find((f) => f.proto.name === protoFileName));
  return reg.getFile(root.name);
}

// ../../node_modules/@bufbuild/protobuf/dist/esm/to-binary.js
var LEGACY_REQUIRED2 = 3;
var writeDefaults = {
  writeUnknownFields: true
};
function makeWriteOptions(options) {
  return options ? Object.assign(Object.assign({}, writeDefaults), options) : writeDefaults;
}
function toBinary(schema, message, options) {
  return writeFields(new BinaryWriter(), makeWriteOptions(options), reflect(schema, message)).finish();
}
function writeFields(writer, opts, msg) {
  var _a2;
  for (const f of msg.sortedFields) {
    if (!msg.isSet(f)) {
      if (f.presence == LEGACY_REQUIRED2) {
        throw new Error(`cannot encode ${f} to binary: required field not set`);
      }
      continue;
    }
    writeField(writer, opts, msg, f);
  }
  if (opts.writeUnknownFields) {
    for (const { no, wireType, data } of (_a2 = msg.getUnknown()) !== null && _a2 !== void 0 ? _a2 : []) {
      writer.tag(no, wireType).raw(data);
    }
  }
  return writer;
}
function writeField(writer, opts, msg, field) {
  var _a2;
  switch (field.fieldKind) {
    case "scalar":
    case "enum":
      writeScalar(writer, msg.desc.typeName, field.name, (_a2 = field.scalar) !== null && _a2 !== void 0 ? _a2 : ScalarType.INT32, field.number, msg.get(field));
      break;
    case "list":
      writeListField(writer, opts, field, msg.get(field));
      break;
    case "message":
      writeMessageField(writer, opts, field, msg.get(field));
      break;
    case "map":
      for (const [key, val] of msg.get(field)) {
        writeMapEntry(writer, opts, field, key, val);
      }
      break;
  }
}
function writeScalar(writer, msgName, fieldName, scalarType, fieldNo, value) {
  writeScalarValue(writer.tag(fieldNo, writeTypeOfScalar(scalarType)), msgName, fieldName, scalarType, value);
}
function writeMessageField(writer, opts, field, message) {
  if (field.delimitedEncoding) {
    writeFields(writer.tag(field.number, WireType.StartGroup), opts, message).tag(field.number, WireType.EndGroup);
  } else {
    writeFields(writer.tag(field.number, WireType.LengthDelimited).fork(), opts, message).join();
  }
}
function writeListField(writer, opts, field, list) {
  var _a2;
  if (field.listKind == "message") {
    for (const item of list) {
      writeMessageField(writer, opts, field, item);
    }
    return;
  }
  const scalarType = (_a2 = field.scalar) !== null && _a2 !== void 0 ? _a2 : ScalarType.INT32;
  if (field.packed) {
    if (!list.size) {
      return;
    }
    writer.tag(field.number, WireType.LengthDelimited).fork();
    for (const item of list) {
      writeScalarValue(writer, field.parent.typeName, field.name, scalarType, item);
    }
    writer.join();
    return;
  }
  for (const item of list) {
    writeScalar(writer, field.parent.typeName, field.name, scalarType, field.number, item);
  }
}
function writeMapEntry(writer, opts, field, key, value) {
  var _a2;
  writer.tag(field.number, WireType.LengthDelimited).fork();
  writeScalar(writer, field.parent.typeName, field.name, field.mapKey, 1, key);
  switch (field.mapKind) {
    case "scalar":
    case "enum":
      writeScalar(writer, field.parent.typeName, field.name, (_a2 = field.scalar) !== null && _a2 !== void 0 ? _a2 : ScalarType.INT32, 2, value);
      break;
    case "message":
      writeFields(writer.tag(2, WireType.LengthDelimited).fork(), opts, value).join();
      break;
  }
  writer.join();
}
function writeScalarValue(writer, msgName, fieldName, type, value) {
  try {
    switch (type) {
      case ScalarType.STRING:
        writer.string(value);
        break;
      case ScalarType.BOOL:
        writer.bool(value);
        break;
      case ScalarType.DOUBLE:
        writer.double(value);
        break;
      case ScalarType.FLOAT:
        writer.float(value);
        break;
      case ScalarType.INT32:
        writer.int32(value);
        break;
      case ScalarType.INT64:
        writer.int64(value);
        break;
      case ScalarType.UINT64:
        writer.uint64(value);
        break;
      case ScalarType.FIXED64:
        writer.fixed64(value);
        break;
      case ScalarType.BYTES:
        writer.bytes(value);
        break;
      case ScalarType.FIXED32:
        writer.fixed32(value);
        break;
      case ScalarType.SFIXED32:
        writer.sfixed32(value);
        break;
      case ScalarType.SFIXED64:
        writer.sfixed64(value);
        break;
      case ScalarType.SINT64:
        writer.sint64(value);
        break;
      case ScalarType.UINT32:
        writer.uint32(value);
        break;
      case ScalarType.SINT32:
        writer.sint32(value);
        break;
    }
  } catch (e) {
    if (e instanceof Error) {
      throw new Error(`cannot encode field ${msgName}.${fieldName} to binary: ${e.message}`);
    }
    throw e;
  }
}
function writeTypeOfScalar(type) {
  switch (type) {
    case ScalarType.BYTES:
    case ScalarType.STRING:
      return WireType.LengthDelimited;
    case ScalarType.DOUBLE:
    case ScalarType.FIXED64:
    case ScalarType.SFIXED64:
      return WireType.Bit64;
    case ScalarType.FIXED32:
    case ScalarType.SFIXED32:
    case ScalarType.FLOAT:
      return WireType.Bit32;
    default:
      return WireType.Varint;
  }
}

// src/crc32.ts
var POLYNOMIAL = 3988292384;
function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ POLYNOMIAL & -(crc & 1);
  }
  return ~crc >>> 0;
}

// src/generated/match_pb.ts
var file_match = /* @__PURE__ */ fileDesc("CgttYXRjaC5wcm90bxINdGlja3dhcmRlbi52MSKAAgoGSGVhZGVyEhAKCG1hdGNoX2lkGAEgASgJEgwKBGdhbWUYAiABKAkSFAoMYnVpbGRfc2hhMjU2GAMgASgMEiMKBXNldHVwGAQgASgLMhQudGlja3dhcmRlbi52MS5TZXR1cBIPCgdwbGF5ZXJzGAUgAygJEiMKBXJ1bGVzGAYgASgLMhQudGlja3dhcmRlbi52MS5SdWxlcxIXCg9qdWRnaW5nX3ZlcnNpb24YByABKA0SFwoPY3JlYXRlZF91bml4X21zGAggASgEEhAKCG1ldGFkYXRhGAkgASgJEiEKBGZyb20YCiABKAsyEy50aWNrd2FyZGVuLnYxLkZvcmsiJwoERm9yaxIQCghtYXRjaF9pZBgBIAEoCRINCgVmcmFtZRgCIAEoDSJyCgVTZXR1cBIMCgRzZWVkGAEgASgGEhIKCmZyYW1lX3JhdGUYAiABKA0SDgoGY29uZmlnGAMgASgMEicKBXNlYXRzGAQgAygLMhgudGlja3dhcmRlbi52MS5TZWF0U2V0dXASDgoGYXNzZXRzGAUgAygMIkIKCVNlYXRTZXR1cBIMCgR0ZWFtGAEgASgNEgsKA2JvdBgCIAEoCBIMCgRkYXRhGAMgASgMEgwKBG9wZW4YBCABKAgixwIKBVJ1bGVzEiUKBnZlcmlmeRgBIAEoDjIVLnRpY2t3YXJkZW4udjEuUG9saWN5EhIKCm1heF9mcmFtZXMYAiABKA0SEgoKaGFzaF9ldmVyeRgDIAEoDRIWCg5sb2FkX3RpbWVvdXRfcxgEIAEoDRIXCg9hYmFuZG9uX2FmdGVyX3MYBSABKA0SHQoVc3RhcnRfd2l0aG91dF9taXNzaW5nGAYgASgIEhkKEXNwZWN0YXRvcl9kZWxheV9zGAcgASgNEhYKDnBhdXNlX2J1ZGdldF9zGAggASgNEikKBWlucHV0GAkgASgLMhoudGlja3dhcmRlbi52MS5JbnB1dExpbWl0cxIsCgdvZmZsaW5lGAogASgLMhsudGlja3dhcmRlbi52MS5PZmZsaW5lUnVsZXMSEwoLaXNfc3RyZWFtZWQYCyABKAgiNQoMT2ZmbGluZVJ1bGVzEhIKCmRlYWRsaW5lX3MYASABKA0SEQoJbWF4X3NwZWVkGAIgASgBImcKC0lucHV0TGltaXRzEhMKC2J5dGVzX3Blcl9zGAEgASgNEhMKC2J1cnN0X2J5dGVzGAIgASgNEhkKEW1heF9jb21tYW5kX2J5dGVzGAMgASgNEhMKC2ZyYW1lX2J5dGVzGAQgASgNIokECgVDaHVuaxINCgVlcG9jaBgBIAEoDRINCgVpbmRleBgCIAEoDRISCgpsYXN0X2ZyYW1lGAMgASgNEg4KBmZyYW1lcxgEIAEoDBIpCgZoYXNoZXMYBSADKAsyGS50aWNrd2FyZGVuLnYxLkhhc2hSZXBvcnQSKAoGY2xhaW1zGAYgAygLMhgudGlja3dhcmRlbi52MS5TZWF0Q2xhaW0SJwoHY2xvc2luZxgHIAEoCzIWLnRpY2t3YXJkZW4udjEuQ2xvc2luZxImCgdyZXBhaXJzGAggAygLMhUudGlja3dhcmRlbi52MS5SZXBhaXISKgoHc2FtcGxlcxgJIAMoCzIZLnRpY2t3YXJkZW4udjEuTGlua1NhbXBsZRIkCgZwYXVzZXMYCiADKAsyFC50aWNrd2FyZGVuLnYxLlBhdXNlEhYKDnNuYXBzaG90X3NlYXRzGAsgASgNEisKBmV2ZW50cxgMIAMoCzIbLnRpY2t3YXJkZW4udjEuQmFja2VuZEV2ZW50EiIKBWpvaW5zGA0gAygLMhMudGlja3dhcmRlbi52MS5Kb2luEhgKEHVwbG9hZGVkX3VuaXhfbXMYDiABKAQSKwoNc2VydmVyX2VuZGluZxgPIAEoCzIULnRpY2t3YXJkZW4udjEuQ2xhaW0SFgoOc2VydmVyX2ZhaWx1cmUYECABKAkiUwoMQmFja2VuZEV2ZW50EgoKAmlkGAEgASgJEhEKBHNlYXQYAiABKA1IAIgBARIMCgRkYXRhGAMgASgMEg0KBWZyYW1lGAQgASgNQgcKBV9zZWF0InkKBEpvaW4SCgoCaWQYASABKAkSDAoEc2VhdBgCIAEoDRIOCgZwbGF5ZXIYAyABKAkSDAoEZGF0YRgEIAEoDBINCgVmcmFtZRgFIAEoDRIRCglpc19raWNrZWQYBiABKAgSFwoPaGFzX3N1cnJlbmRlcmVkGAcgASgIIjcKBVBhdXNlEgwKBHNlYXQYASABKA0SDQoFZnJhbWUYAiABKA0SEQoJbGVuZ3RoX21zGAMgASgNIswCCgZSZXBhaXISDAoEc2VhdBgBIAEoDRIOCgZudW1iZXIYAiABKA0SEwoLZGl2ZXJnZWRfYXQYAyABKA0SLgoIZm91bmRfYnkYBCABKA4yHC50aWNrd2FyZGVuLnYxLlJlcGFpci5GaW5kZXISLAoGcmVtZWR5GAUgASgOMhwudGlja3dhcmRlbi52MS5SZXBhaXIuUmVtZWR5EhAKCG5hbWVkX2F0GAYgASgNEhMKC3JlcGFpcmVkX2F0GAcgASgNEhUKDXN0YWxlX3Rocm91Z2gYCCABKA0iMQoGRmluZGVyEhIKDkZJTkRFUl9SRUZFUkVFEAASEwoPRklOREVSX01BSk9SSVRZEAEiQAoGUmVtZWR5Eg8KC1JFTUVEWV9OT05FEAASEwoPUkVNRURZX1NOQVBTSE9UEAESEAoMUkVNRURZX1JFUlVOEAIi3QEKCkxpbmtTYW1wbGUSDAoEc2VhdBgBIAEoDRINCgVmcmFtZRgCIAEoDRIVCg1yb3VuZF90cmlwX21zGAMgASgNEhUKDWxhdGVfY29tbWFuZHMYBCABKA0SFgoOd29yc3RfZGVsYXlfbXMYBSABKA0SGwoTcmVmdXNlZF9vdmVyX2J1ZGdldBgGIAEoDRIZChFyZWZ1c2VkX3Rvb19sYXJnZRgHIAEoDRIbChNyZWZ1c2VkX25vdF9wbGF5aW5nGAggASgNEhcKD3JlZnVzZWRfZXhwaXJlZBgJIAEoDSI4CgpIYXNoUmVwb3J0Eg0KBWZyYW1lGAEgASgNEgwKBGhhc2gYAiABKAwSDQoFc2VhdHMYAyABKA0iKgoHT3V0Y29tZRIOCgZwbGFjZXMYASABKAwSDwoHc3VtbWFyeRgCIAEoCSJNCgVDbGFpbRINCgVmcmFtZRgBIAEoDRIMCgRoYXNoGAIgASgMEicKB291dGNvbWUYAyABKAsyFi50aWNrd2FyZGVuLnYxLk91dGNvbWUiPgoJU2VhdENsYWltEgwKBHNlYXQYASABKA0SIwoFY2xhaW0YAiABKAsyFC50aWNrd2FyZGVuLnYxLkNsYWltIs8CCgdDbG9zaW5nEisKBWNhdXNlGAEgASgOMhwudGlja3dhcmRlbi52MS5DbG9zaW5nLkNhdXNlEhUKDW1pc3Npbmdfc2VhdHMYAiABKA0i/wEKBUNhdXNlEhUKEUNBVVNFX1VOU1BFQ0lGSUVEEAASEAoMQ0FVU0VfQUdSRUVEEAESEQoNQ0FVU0VfUkVGRVJFRRACEg8KC0NBVVNFX0VOREVEEAMSFAoQQ0FVU0VfTk9UX0xPQURFRBAEEhUKEUNBVVNFX0lOVEVSUlVQVEVEEAUSEQoNQ0FVU0VfQ0xBSU1FRBAGEhMKD0NBVVNFX0NBTkNFTExFRBAHEhMKD0NBVVNFX1NVU1BFTkRFRBAIEhIKDkNBVVNFX1VQTE9BREVEEAkSFAoQQ0FVU0VfR0FNRV9FTkRFRBAKEhUKEUNBVVNFX0dBTUVfRkFJTEVEEAsqQgoGUG9saWN5EhEKDVBPTElDWV9BTFdBWVMQABITCg9QT0xJQ1lfRElTUFVURVMQARIQCgxQT0xJQ1lfTkVWRVIQAmIGcHJvdG8z");
var HeaderSchema = /* @__PURE__ */ messageDesc(file_match, 0);
var ChunkSchema = /* @__PURE__ */ messageDesc(file_match, 7);
var Closing_Cause = {
  /**
   * @generated from enum value: CAUSE_UNSPECIFIED = 0;
   */
  UNSPECIFIED: 0,
  /**
   * Every unforfeited human seat made the same claim, or a majority where the policy allows.
   *
   * @generated from enum value: CAUSE_AGREED = 1;
   */
  AGREED: 1,
  /**
   * The referee settled a dispute.
   *
   * @generated from enum value: CAUSE_REFEREE = 2;
   */
  REFEREE: 2,
  /**
   * The server wrote an end event.
   *
   * @generated from enum value: CAUSE_ENDED = 3;
   */
  ENDED: 3,
  /**
   * Seats were missing at the loading deadline.
   *
   * @generated from enum value: CAUSE_NOT_LOADED = 4;
   */
  NOT_LOADED: 4,
  /**
   * The server could not go on with it.
   *
   * @generated from enum value: CAUSE_INTERRUPTED = 5;
   */
  INTERRUPTED: 5,
  /**
   * Every unforfeited human seat has claimed, and there is no referee to ask.
   *
   * @generated from enum value: CAUSE_CLAIMED = 6;
   */
  CLAIMED: 6,
  /**
   * An operator cancelled the match. Only clients hear this; it is in no log.
   *
   * @generated from enum value: CAUSE_CANCELLED = 7;
   */
  CANCELLED: 7,
  /**
   * The match may go on later, in another room. This too is in no log.
   *
   * @generated from enum value: CAUSE_SUSPENDED = 8;
   */
  SUSPENDED: 8,
  /**
   * It was an offline run, which had no room.
   *
   * @generated from enum value: CAUSE_UPLOADED = 9;
   */
  UPLOADED: 9,
  /**
   * The battle server's game of a streamed match came to its ending, or failed.
   *
   * @generated from enum value: CAUSE_GAME_ENDED = 10;
   */
  GAME_ENDED: 10,
  /**
   * @generated from enum value: CAUSE_GAME_FAILED = 11;
   */
  GAME_FAILED: 11
};

// src/generated/play_pb.ts
var file_play = /* @__PURE__ */ fileDesc("CgpwbGF5LnByb3RvEg10aWNrd2FyZGVuLnYxIroBCgZUaWNrZXQSEAoIbWF0Y2hfaWQYASABKAkSDAoEZ2FtZRgCIAEoCRIMCgRzZWF0GAMgASgNEg8KB3Jvb21faWQYBCABKAwSDgoGc2VjcmV0GAUgASgMEg4KBnNlcnZlchgGIAEoCRIPCgdjZW50ZXJzGAcgAygJEhQKDGJ1aWxkX3NoYTI1NhgIIAEoDBIqCgdvZmZsaW5lGAkgASgLMhkudGlja3dhcmRlbi52MS5PZmZsaW5lUnVuImoKCk9mZmxpbmVSdW4SIwoFc2V0dXAYASABKAsyFC50aWNrd2FyZGVuLnYxLlNldHVwEiMKBXJ1bGVzGAIgASgLMhQudGlja3dhcmRlbi52MS5SdWxlcxISCgpzdGFydF9oYXNoGAMgASgMImUKB0NvbW1hbmQSDgoGbnVtYmVyGAEgASgNEg8KB3BheWxvYWQYAiABKAwSEwoLZnJhbWVzX2hlbGQYAyABKA0SEgoKbGFzdF9mcmFtZRgEIAEoDRIQCghhaW1lZF9hdBgFIAEoDSKGAwoGUmVwb3J0EhIKCHByb2dyZXNzGAEgASgNSAASJwoGbG9hZGVkGAIgASgLMhUudGlja3dhcmRlbi52MS5Mb2FkZWRIABIoCgRoYXNoGAMgASgLMhgudGlja3dhcmRlbi52MS5GcmFtZUhhc2hIABIlCgVjbGFpbRgEIAEoCzIULnRpY2t3YXJkZW4udjEuQ2xhaW1IABIpCgVzdGF0ZRgFIAEoCzIYLnRpY2t3YXJkZW4udjEuU3RhdGVQYXJ0SAASEgoIcmVwYWlyZWQYBiABKA1IABINCgNyYW4YByABKA1IABIpCgdyZXF1ZXN0GAggASgOMhYudGlja3dhcmRlbi52MS5SZXF1ZXN0SAASIwoEY2hhdBgJIAEoCzITLnRpY2t3YXJkZW4udjEuQ2hhdEgAEiMKBHRhaWwYCyABKAsyEy50aWNrd2FyZGVuLnYxLlRhaWxIABITCgl0YWlsX3BhcnQYDCABKAxIABIOCgZudW1iZXIYCiABKA1CBgoEa2luZCI3CgRDaGF0EgwKBHNlYXQYASABKA0SDAoEdGV4dBgCIAEoCRITCgtpc19mb3JfdGVhbRgDIAEoCCKoAQoGTG9hZGVkEgwKBGdhbWUYASABKAkSEgoKc3RhcnRfaGFzaBgCIAEoDBITCgtmcmFtZXNfaGVsZBgDIAEoDRIVCg1mb2xsb3dzX21vdmVzGAQgASgIEhAKCGluZmxhdGVzGAUgASgIEg4KBmFzc2V0cxgGIAEoDRIbCg5hd2FpdHNfY29tbWFuZBgHIAEoDUgAiAEBQhEKD19hd2FpdHNfY29tbWFuZCKbAQoEVmlldxINCgVmcmFtZRgBIAEoDRINCgVjb2RlZBgCIAEoDBIQCghoYXNfbW9yZRgDIAEoCBIQCghjb21tYW5kcxgEIAMoDRISCgpmcmFtZXNfYWdvGAUgAygNEhQKDGJ1ZGdldF9zcGVudBgGIAEoDRInCgdvdXRjb21lGAcgASgLMhYudGlja3dhcmRlbi52MS5PdXRjb21lIl0KBFRhaWwSDQoFZXBvY2gYASABKA0SEgoKbGFzdF9mcmFtZRgCIAEoDRIRCglsb2dfYnl0ZXMYAyABKA0SEgoKbG9nX3NoYTI1NhgEIAEoDBILCgN0YWcYBSABKAwiKAoJRnJhbWVIYXNoEg0KBWZyYW1lGAEgASgNEgwKBGhhc2gYAiABKAwihQUKBk5vdGljZRIpCgd3ZWxjb21lGAEgASgLMhYudGlja3dhcmRlbi52MS5XZWxjb21lSAASKQoHbG9hZGluZxgCIAEoCzIWLnRpY2t3YXJkZW4udjEuTG9hZGluZ0gAEikKB3N0YXJ0ZWQYAyABKAsyFi50aWNrd2FyZGVuLnYxLlN0YXJ0ZWRIABIpCgdyZWZ1c2VkGAQgASgLMhYudGlja3dhcmRlbi52MS5SZWZ1c2VkSAASJwoGY2xvc2VkGAUgASgLMhUudGlja3dhcmRlbi52MS5DbG9zZWRIABItCglkaXNtaXNzZWQYBiABKAsyGC50aWNrd2FyZGVuLnYxLkRpc21pc3NlZEgAEiwKBnJlcGFpchgHIAEoCzIaLnRpY2t3YXJkZW4udjEuUmVwYWlyT3JkZXJIABIsCghzbmFwc2hvdBgIIAEoCzIYLnRpY2t3YXJkZW4udjEuU3RhdGVQYXJ0SAASJwoGcGF1c2VzGAkgASgLMhUudGlja3dhcmRlbi52MS5QYXVzZXNIABIjCgRjaGF0GAogASgLMhMudGlja3dhcmRlbi52MS5DaGF0SAASKQoHbGFnZ2luZxgLIAEoCzIWLnRpY2t3YXJkZW4udjEuTGFnZ2luZ0gAEisKCGRlY2xpbmVkGAwgASgOMhcudGlja3dhcmRlbi52MS5EZWNsaW5lZEgAEicKBmFuc3dlchgNIAEoCzIVLnRpY2t3YXJkZW4udjEuQW5zd2VySAASMAoLdGFpbF93YW50ZWQYDiABKAsyGS50aWNrd2FyZGVuLnYxLlRhaWxXYW50ZWRIABISCghjaGVja19pbhgPIAEoDEgAQgYKBGtpbmQiMwoKVGFpbFdhbnRlZBITCgthZnRlcl9mcmFtZRgBIAEoDRIQCgh3YWl0c19tcxgCIAEoDSJVCgZBbnN3ZXISDgoGbnVtYmVyGAEgASgNEi4KCGRlY2xpbmVkGAIgASgOMhcudGlja3dhcmRlbi52MS5EZWNsaW5lZEgAiAEBQgsKCV9kZWNsaW5lZCJOCgZQYXVzZXMSEQoEc2VhdBgBIAEoDUgAiAEBEhUKDXJlc3VtZXNfaW5fbXMYAiABKA0SEQoJYnVkZ2V0X21zGAMgAygNQgcKBV9zZWF0IiwKB0xhZ2dpbmcSIQoFc2VhdHMYASADKAsyEi50aWNrd2FyZGVuLnYxLkxhZyJUCgNMYWcSDAoEc2VhdBgBIAEoDRIRCgliZWhpbmRfbXMYAiABKA0SGgoNZm9yZmVpdHNfaW5fcxgDIAEoDUgAiAEBQhAKDl9mb3JmZWl0c19pbl9zIl0KC1JlcGFpck9yZGVyEg4KBm51bWJlchgBIAEoDRITCgtkaXZlcmdlZF9hdBgCIAEoDRIUCgxoYXNfc25hcHNob3QYAyABKAgSEwoLd2FudHNfc3RhdGUYBCABKAgiXwoJU3RhdGVQYXJ0Eg0KBWZyYW1lGAEgASgNEg4KBm9mZnNldBgCIAEoDRINCgVieXRlcxgDIAEoDBIPCgdpc19sYXN0GAQgASgIEhMKC2lzX2RlZmxhdGVkGAUgASgIIq4CCgdXZWxjb21lEiMKBXNldHVwGAEgASgLMhQudGlja3dhcmRlbi52MS5TZXR1cBIiCgVtb3ZlcxgCIAMoCzITLnRpY2t3YXJkZW4udjEuTW92ZRISCgpoYXNoX2V2ZXJ5GAMgASgNEhcKD2ZyYW1lX3BlcmlvZF91cxgEIAEoDRIUCgxuZXh0X2NvbW1hbmQYBSABKA0SFgoOaGFzaGVkX3Rocm91Z2gYBiABKA0SFwoPYWJhbmRvbl9hZnRlcl9zGAcgASgNEikKBWlucHV0GAggASgLMhoudGlja3dhcmRlbi52MS5JbnB1dExpbWl0cxIUCgxuZXh0X3JlcXVlc3QYCSABKA0SEAoIaW5mbGF0ZXMYCiABKAgSEwoLaXNfc3RyZWFtZWQYCyABKAgiJAoETW92ZRINCgVlcG9jaBgBIAEoDRINCgVmcmFtZRgCIAEoDSJKCgdMb2FkaW5nEg8KB3BlcmNlbnQYASABKAwSGwoOZGVhZGxpbmVfaW5fbXMYAiABKA1IAIgBAUIRCg9fZGVhZGxpbmVfaW5fbXMiOQoHU3RhcnRlZBISCgpsYXN0X2ZyYW1lGAEgASgNEhoKEmNvbW1hbmRzX2xvZ2dlZF9ieRgCIAEoDSLpAQoHUmVmdXNlZBItCgZyZWFzb24YASABKA4yHS50aWNrd2FyZGVuLnYxLlJlZnVzZWQuUmVhc29uEg0KBWZpcnN0GAIgASgNEgwKBGxhc3QYAyABKA0ikQEKBlJlYXNvbhIWChJSRUFTT05fVU5TUEVDSUZJRUQQABIUChBSRUFTT05fVE9PX0xBUkdFEAESFgoSUkVBU09OX09WRVJfQlVER0VUEAISFgoSUkVBU09OX05PVF9QTEFZSU5HEAMSEgoOUkVBU09OX0VYUElSRUQQBBIVChFSRUFTT05fQkFEX05VTUJFUhAFIlUKBkNsb3NlZBInCgdjbG9zaW5nGAEgASgLMhYudGlja3dhcmRlbi52MS5DbG9zaW5nEhIKCmxhc3RfZnJhbWUYAiABKA0SDgoGc3RvcmVkGAMgASgIIpQCCglEaXNtaXNzZWQSLwoGcmVhc29uGAEgASgOMh8udGlja3dhcmRlbi52MS5EaXNtaXNzZWQuUmVhc29uEg4KBmRldGFpbBgCIAEoCRIjCgVyb3V0ZRgDIAEoCzIULnRpY2t3YXJkZW4udjEuUm91dGUioAEKBlJlYXNvbhIWChJSRUFTT05fVU5TUEVDSUZJRUQQABITCg9SRUFTT05fUkVQTEFDRUQQARITCg9SRUFTT05fT1VUREFURUQQAhIUChBSRUFTT05fRk9SRkVJVEVEEAMSFAoQUkVBU09OX01BTEZPUk1FRBAEEhYKElJFQVNPTl9TVVJSRU5ERVJFRBAFEhAKDFJFQVNPTl9NT1ZFRBAGIiYKBVJvdXRlEg4KBnNlcnZlchgBIAEoCRINCgVlcG9jaBgCIAEoDSp2CgdSZXF1ZXN0EhcKE1JFUVVFU1RfVU5TUEVDSUZJRUQQABIVChFSRVFVRVNUX1NVUlJFTkRFUhABEhEKDVJFUVVFU1RfUEFVU0UQAhISCg5SRVFVRVNUX1JFU1VNRRADEhQKEFJFUVVFU1RfU05BUFNIT1QQBCrgAQoIRGVjbGluZWQSGAoUREVDTElORURfVU5TUEVDSUZJRUQQABIYChRERUNMSU5FRF9OT1RfUExBWUlORxABEhoKFkRFQ0xJTkVEX05PX1BBVVNFX0xFRlQQAhIbChdERUNMSU5FRF9BTFJFQURZX1BBVVNFRBADEhoKFkRFQ0xJTkVEX05PVF9PV05fUEFVU0UQBBIaChZERUNMSU5FRF9DSEFUX1RPT19GQVNUEAUSGwoXREVDTElORURfQ0hBVF9NQUxGT1JNRUQQBhISCg5ERUNMSU5FRF9NVVRFRBAHYgZwcm90bzM", [file_match]);
var TicketSchema = /* @__PURE__ */ messageDesc(file_play, 0);
var CommandSchema = /* @__PURE__ */ messageDesc(file_play, 2);
var ReportSchema = /* @__PURE__ */ messageDesc(file_play, 3);
var ViewSchema = /* @__PURE__ */ messageDesc(file_play, 6);
var NoticeSchema = /* @__PURE__ */ messageDesc(file_play, 9);
var Refused_Reason = {
  /**
   * @generated from enum value: REASON_UNSPECIFIED = 0;
   */
  UNSPECIFIED: 0,
  /**
   * @generated from enum value: REASON_TOO_LARGE = 1;
   */
  TOO_LARGE: 1,
  /**
   * @generated from enum value: REASON_OVER_BUDGET = 2;
   */
  OVER_BUDGET: 2,
  /**
   * @generated from enum value: REASON_NOT_PLAYING = 3;
   */
  NOT_PLAYING: 3,
  /**
   * @generated from enum value: REASON_EXPIRED = 4;
   */
  EXPIRED: 4,
  /**
   * Its number is 4294967295, which no command may have.
   *
   * @generated from enum value: REASON_BAD_NUMBER = 5;
   */
  BAD_NUMBER: 5
};
var Dismissed_Reason = {
  /**
   * @generated from enum value: REASON_UNSPECIFIED = 0;
   */
  UNSPECIFIED: 0,
  /**
   * A newer connection took the seat.
   *
   * @generated from enum value: REASON_REPLACED = 1;
   */
  REPLACED: 1,
  /**
   * The client's game version or starting state is not the match's.
   *
   * @generated from enum value: REASON_OUTDATED = 2;
   */
  OUTDATED: 2,
  /**
   * @generated from enum value: REASON_FORFEITED = 3;
   */
  FORFEITED: 3,
  /**
   * @generated from enum value: REASON_MALFORMED = 4;
   */
  MALFORMED: 4,
  /**
   * @generated from enum value: REASON_SURRENDERED = 5;
   */
  SURRENDERED: 5,
  /**
   * The match goes on at another server.
   *
   * @generated from enum value: REASON_MOVED = 6;
   */
  MOVED: 6
};
var Request = {
  /**
   * @generated from enum value: REQUEST_UNSPECIFIED = 0;
   */
  UNSPECIFIED: 0,
  /**
   * @generated from enum value: REQUEST_SURRENDER = 1;
   */
  SURRENDER: 1,
  /**
   * @generated from enum value: REQUEST_PAUSE = 2;
   */
  PAUSE: 2,
  /**
   * @generated from enum value: REQUEST_RESUME = 3;
   */
  RESUME: 3,
  /**
   * Running the log is taking long, and the referee's snapshot might be quicker.
   *
   * @generated from enum value: REQUEST_SNAPSHOT = 4;
   */
  SNAPSHOT: 4
};
var Declined = {
  /**
   * @generated from enum value: DECLINED_UNSPECIFIED = 0;
   */
  UNSPECIFIED: 0,
  /**
   * @generated from enum value: DECLINED_NOT_PLAYING = 1;
   */
  NOT_PLAYING: 1,
  /**
   * @generated from enum value: DECLINED_NO_PAUSE_LEFT = 2;
   */
  NO_PAUSE_LEFT: 2,
  /**
   * @generated from enum value: DECLINED_ALREADY_PAUSED = 3;
   */
  ALREADY_PAUSED: 3,
  /**
   * @generated from enum value: DECLINED_NOT_OWN_PAUSE = 4;
   */
  NOT_OWN_PAUSE: 4,
  /**
   * @generated from enum value: DECLINED_CHAT_TOO_FAST = 5;
   */
  CHAT_TOO_FAST: 5,
  /**
   * @generated from enum value: DECLINED_CHAT_MALFORMED = 6;
   */
  CHAT_MALFORMED: 6,
  /**
   * @generated from enum value: DECLINED_MUTED = 7;
   */
  MUTED: 7
};

// src/generated/watch_pb.ts
var file_watch = /* @__PURE__ */ fileDesc("Cgt3YXRjaC5wcm90bxINdGlja3dhcmRlbi52MSJmCg9TcGVjdGF0b3JUaWNrZXQSEAoIbWF0Y2hfaWQYASABKAkSDAoEZ2FtZRgCIAEoCRIPCgdjZW50ZXJzGAMgAygJEgwKBHBhc3MYBCABKAwSFAoMYnVpbGRfc2hhMjU2GAUgASgMIr4BCgRGZWVkEiMKBXNldHVwGAEgASgLMhQudGlja3dhcmRlbi52MS5TZXR1cBIPCgdkZWxheV9zGAIgASgNEg4KBmZyYW1lcxgDIAEoDBIPCgdob3Jpem9uGAQgASgNEhUKC3Jlc3VsdF9qc29uGAUgASgJSAASFgoMaXNfY2FuY2VsbGVkGAYgASgISAASFAoMc2VnbWVudHNfa2V5GAcgASgJEhMKC2JlZ2luc19pbl9zGAggASgNQgUKA2VuZGIGcHJvdG8z", [file_match]);
var SpectatorTicketSchema = /* @__PURE__ */ messageDesc(file_watch, 0);
var FeedSchema = /* @__PURE__ */ messageDesc(file_watch, 1);

// src/ticket.ts
var PREFIXES = { player: "tw1.", spectator: "tws1." };
var CHECKSUM_BYTES = 4;
var ROOM_BYTES = 16;
var SECRET_BYTES = 32;
var MAX_SEAT = 63;
var MAX_TICKET_CHARACTERS = 96 * 1024;
function ticketKind(text) {
  const compact = text.replace(/\s/g, "");
  if (compact.startsWith(PREFIXES.player)) return "player";
  return compact.startsWith(PREFIXES.spectator) ? "spectator" : void 0;
}
function readTicket(text) {
  return openTicket(text).ticket;
}
function readSpectatorTicket(text) {
  return openSpectatorTicket(text).ticket;
}
function openTicket(text) {
  const message = decode(text, "player", TicketSchema);
  const { roomId: room, seat, secret, server, offline } = message;
  const hasPlace = server !== "" || offline !== void 0;
  if (room.length !== ROOM_BYTES || secret.length !== SECRET_BYTES || seat > MAX_SEAT || !hasPlace) {
    throw new TickwardenError("ticket", "The ticket lacks its server, room, seat or secret.");
  }
  return {
    ticket: { ...factsOf(message), seat, server, isOffline: offline !== void 0 },
    key: { room, seat, secret },
    offline
  };
}
function openSpectatorTicket(text) {
  const message = decode(text, "spectator", SpectatorTicketSchema);
  return { ticket: factsOf(message), pass: toHex(message.pass) };
}
function factsOf(message) {
  const { matchId, game, centers } = message;
  return { matchId, game, centers, buildSha256: toHex(message.buildSha256) || void 0 };
}
function decode(text, kind, schema) {
  if (text.length > MAX_TICKET_CHARACTERS) {
    throw new TickwardenError("ticket", "This is too long to be a ticket.");
  }
  const compact = text.replace(/\s/g, "");
  if (ticketKind(compact) !== kind) throw new TickwardenError("ticket", whyNot(compact, kind));
  try {
    const bytes = base64Decode(compact.slice(PREFIXES[kind].length));
    const reader = new Reader(bytes);
    const body = reader.take(Math.max(bytes.length - CHECKSUM_BYTES, 1));
    if (reader.u32() !== crc32(body)) throw new RangeError("its checksum does not hold");
    return fromBinary(schema, body);
  } catch (cause) {
    const message = "The ticket is damaged or cut short. Copy all of it again.";
    throw new TickwardenError("ticket", message, { cause });
  }
}
function whyNot(text, wanted) {
  const kind = ticketKind(text);
  if (kind) return `This is a ${kind}'s ticket, and a ${wanted}'s is needed.`;
  if (/^tws?\d+\./.test(text)) return "This ticket is from a later release. Update the client.";
  return `This is not a ticket: a ${wanted}'s begins with "${PREFIXES[wanted]}".`;
}

// src/game/wasi.ts
var MODULE = "wasi_snapshot_preview1";
var FUNCTIONS = `args_get args_sizes_get clock_res_get clock_time_get environ_get
  environ_sizes_get fd_advise fd_allocate fd_close fd_datasync fd_fdstat_get fd_fdstat_set_flags
  fd_fdstat_set_rights fd_filestat_get fd_filestat_set_size fd_filestat_set_times fd_pread
  fd_prestat_dir_name fd_prestat_get fd_pwrite fd_read fd_readdir fd_renumber fd_seek fd_sync
  fd_tell fd_write path_create_directory path_filestat_get path_filestat_set_times path_link
  path_open path_readlink path_remove_directory path_rename path_symlink path_unlink_file
  poll_oneoff proc_exit proc_raise random_get sched_yield sock_accept sock_recv sock_send
  sock_shutdown`.split(/\s+/);
var MEMORY_HAS_GROWN = "emscripten_notify_memory_growth";
var ERRNO = { success: 0, badDescriptor: 8, badAddress: 21, notSupported: 58 };
var TERMINAL = Uint8Array.from({ length: 24 }, (_, at) => ({ 0: 2, 8: 66 })[at] ?? 0);
var TIME = new Writer().u64(946684800n * 1000000000n).finish();
var RANDOM_SEED = 1953982257;
var KEPT_OUTPUT_BYTES = 800;
function isProvided({ module, name, kind }) {
  const isKnown = module === MODULE ? FUNCTIONS.includes(name) : module === "env" && name === MEMORY_HAS_GROWN;
  return isKnown && kind === "function";
}
var Wasi = class {
  /** Set it once there is an instance. */
  memory;
  #random = RANDOM_SEED;
  #output = NO_BYTES;
  get imports() {
    const functions = FUNCTIONS.map((name) => {
      const call = (...values) => this.#call(name, values);
      return [name, call];
    });
    return { [MODULE]: Object.fromEntries(functions), env: { [MEMORY_HAS_GROWN]: () => 0 } };
  }
  /** What the game has printed since the last reset, on one line. */
  get output() {
    return fromUtf8(this.#output).replace(/\s+/g, " ").trim();
  }
  /** Comes before each call of the game ABI, so that a game has no state outside its memory. */
  reset() {
    this.#random = RANDOM_SEED;
    this.#output = NO_BYTES;
  }
  #call(name, values) {
    if (name === "proc_exit") throw new Error(`it called exit(${values[0] ?? 0})`);
    try {
      return this.#answer(
        name,
        values.map((value) => typeof value === "number" ? value >>> 0 : 0)
      );
    } catch (thrown) {
      if (thrown instanceof RangeError) return ERRNO.badAddress;
      throw thrown;
    }
  }
  #answer(name, [first = 0, second = 0, third = 0, fourth = 0]) {
    if (name === "args_sizes_get" || name === "environ_sizes_get") {
      this.#at(first, 4).fill(0);
      this.#at(second, 4).fill(0);
    } else if (name === "clock_res_get") this.#at(second, 8).fill(0).set([1]);
    else if (name === "clock_time_get") this.#at(third, 8).set(TIME);
    else if (name === "random_get") this.#fillRandomly(this.#at(first, second));
    else if (name === "fd_fdstat_get" && first <= 2) this.#at(second, 24).set(TERMINAL);
    else if (name === "fd_read" && first === 0) this.#at(fourth, 4).fill(0);
    else if (name === "fd_write" && (first === 1 || first === 2))
      this.#print(second, third, fourth);
    else if (name === "poll_oneoff" || name === "proc_raise") return ERRNO.notSupported;
    else if (name === "fd_close" ? first > 2 : /^(fd|path|sock)_/.test(name)) {
      return ERRNO.badDescriptor;
    }
    return ERRNO.success;
  }
  /** Throws a `RangeError` for bytes that are outside the memory. */
  #at(address, length) {
    return new Uint8Array(this.memory?.buffer ?? new ArrayBuffer(0), address, length);
  }
  #word(address) {
    return new DataView(this.#at(address, 4).buffer, address, 4);
  }
  /** The high bytes of Marsaglia's xorshift32. */
  #fillRandomly(bytes) {
    for (let at = 0; at < bytes.length; at++) {
      this.#random ^= this.#random << 13;
      this.#random ^= this.#random >>> 17;
      this.#random ^= this.#random << 5;
      bytes[at] = this.#random >>> 24;
    }
  }
  #print(pieces, count, result) {
    let written = 0;
    for (let piece = pieces; piece < pieces + 8 * count; piece += 8) {
      const [address = 0, length = 0] = [0, 4].map(
        (at) => this.#word(piece + at).getUint32(0, true)
      );
      const last = this.#at(address, length).subarray(-KEPT_OUTPUT_BYTES);
      this.#output = concat([this.#output, last]).subarray(-KEPT_OUTPUT_BYTES);
      written += length;
    }
    this.#word(result).setUint32(0, written, true);
  }
};

// src/game/wasm.ts
var MAX_MEMORY_BYTES = 256 * 1024 * 1024;
var MAX_REASON_BYTES = 1e3;
var WasmSimulation = class {
  #module;
  #wasi;
  #exports;
  /** Of the present match, if that has assets. No snapshot holds those. */
  #setupWithAssets;
  /** A trap leaves memory in any state, so only a new instance can go on. */
  #crash;
  constructor(module, instance, wasi) {
    this.#module = module;
    this.#wasi = wasi;
    this.#exports = greet(module, instance, wasi);
  }
  start(setup) {
    this.#revive();
    this.#setupWithAssets = setup.assets?.length ? setup : void 0;
    this.#require("start", encodeSetup(setup));
  }
  step(frame) {
    const output = this.#require("step", encodeFrame(frame));
    try {
      return output.length === 0 ? void 0 : decodeOutcome(output);
    } catch (cause) {
      throw asError(cause, "game", `The game's outcome in frame ${frame.number} is malformed`);
    }
  }
  hash() {
    const hash = this.#require("hash", NO_BYTES);
    if (hash.length === HASH_BYTES) return hash;
    throw new TickwardenError("game", `The game's hash has ${hash.length} bytes, not 16.`);
  }
  save() {
    return this.#call("save", NO_BYTES);
  }
  load(snapshot) {
    if (this.#crash && this.#setupWithAssets) this.start(this.#setupWithAssets);
    this.#revive();
    this.#require("load", snapshot);
  }
  describe() {
    return fromUtf8(this.#require("describe", NO_BYTES));
  }
  view(seat) {
    return this.#call("view", Uint8Array.of(seat));
  }
  #revive() {
    if (!this.#crash) return;
    const instance = new WebAssembly.Instance(this.#module, this.#wasi.imports);
    this.#exports = greet(this.#module, instance, this.#wasi);
    this.#crash = void 0;
  }
  #require(call, input) {
    const output = this.#call(call, input);
    if (!output) throw new TickwardenError("game", `The game does not support "${call}".`);
    return output;
  }
  /** The call's output, or undefined if the game does not support it. */
  #call(call, input) {
    const { status, bytes } = this.#exchange(call, input);
    if (status === REPLIES.done) return bytes.slice();
    if (status === REPLIES.unsupported) return void 0;
    const reason = fromUtf8(bytes.subarray(0, MAX_REASON_BYTES));
    const verb = status === REPLIES.refused ? "refused" : "failed";
    throw new TickwardenError("game", `The game ${verb} to ${call}: ${reason}`);
  }
  #exchange(call, input) {
    if (this.#crash) throw this.#crash;
    try {
      this.#wasi.reset();
      this.#memoryAt(this.#exports.tw_input(input.length), input.length).set(input);
      const reply = new Reader(this.#memoryAt(this.#exports.tw_call(CALLS[call]), 0));
      return { status: reply.u32(), bytes: reply.sized() };
    } catch (cause) {
      const why = this.#panic() || withOutput(cause, this.#wasi);
      const message = `The game crashed in "${call}": ${why}`;
      this.#crash = new TickwardenError("game", message, { cause });
      throw this.#crash;
    }
  }
  /** The memory from an address on. Any call may grow it, which voids earlier views. */
  #memoryAt(signedAddress, length) {
    const address = signedAddress >>> 0;
    const { buffer } = this.#exports.memory;
    if (buffer.byteLength > MAX_MEMORY_BYTES) throw new RangeError("it took over 256 MiB");
    if (address + length > buffer.byteLength) {
      throw new RangeError(`it gave the address ${address}, which is outside its memory`);
    }
    return new Uint8Array(buffer, address);
  }
  #panic() {
    try {
      const address = this.#exports.tw_panic?.();
      if (!address) return "";
      return fromUtf8(new Reader(this.#memoryAt(address, 0)).sized().subarray(0, MAX_REASON_BYTES));
    } catch {
      return "";
    }
  }
};
function withOutput(thrown, { output }) {
  return output ? `${messageOf(thrown)}, after printing: ${output}` : messageOf(thrown);
}
function greet(module, instance, wasi) {
  const exports = instance.exports;
  wasi.memory = exports.memory;
  wasi.reset();
  try {
    if (WebAssembly.Module.imports(module).length > 0) exports._initialize?.();
  } catch (cause) {
    const message2 = `The build's constructors failed: ${withOutput(cause, wasi)}`;
    throw new TickwardenError("build", message2, { cause });
  }
  const version = exports.tw_abi_version();
  if (version === ABI_VERSION) return exports;
  const message = `The build follows game ABI ${version}, and this client only ${ABI_VERSION}.`;
  throw new TickwardenError("build", message);
}

// src/game/build.ts
var MAX_BUILD_BYTES = 32 * 1024 * 1024;
var WASM_MAGIC = [0, 97, 115, 109];
var REQUIRED_EXPORTS = {
  memory: "memory",
  tw_abi_version: "function",
  tw_input: "function",
  tw_call: "function"
};
var Build = class _Build {
  /** In hex, as tickets and replays name it. */
  sha256;
  #module;
  constructor(module, digest) {
    this.#module = module;
    this.sha256 = digest;
  }
  /** Rejects if the bytes are not a module that imports only WASI and has the ABI's exports. */
  static async compile(bytes) {
    if (bytes.length > MAX_BUILD_BYTES) {
      throw new TickwardenError("build", "The build is larger than 32 MiB.");
    }
    if (!WASM_MAGIC.every((byte, at) => bytes[at] === byte)) {
      const what = "The build is not WebAssembly. A game that is refereed by a program";
      throw new TickwardenError("build", `${what} runs only where that program does.`);
    }
    const module = await WebAssembly.compile(new Uint8Array(bytes)).catch((cause) => {
      throw asError(cause, "build", "The build does not compile as WebAssembly");
    });
    checkInterface(module);
    return new _Build(module, toHex(sha256(bytes)));
  }
  /** A new simulation, with a memory of its own. */
  async instantiate() {
    try {
      const wasi = new Wasi();
      const instance = await WebAssembly.instantiate(this.#module, wasi.imports);
      return new WasmSimulation(this.#module, instance, wasi);
    } catch (cause) {
      throw asError(cause, "build", "The build does not start");
    }
  }
};
function checkInterface(module) {
  const imported = WebAssembly.Module.imports(module).find((found) => !isProvided(found));
  if (imported) {
    const name = `${imported.module}.${imported.name}`;
    throw new TickwardenError(
      "build",
      `The build imports ${name}, which is no function of WASI preview 1.`
    );
  }
  const exports = WebAssembly.Module.exports(module);
  for (const [name, kind] of Object.entries(REQUIRED_EXPORTS)) {
    if (!exports.some((found) => found.name === name && found.kind === kind)) {
      throw new TickwardenError("build", `The build is not a game: it exports no ${name}.`);
    }
  }
}

// src/center.ts
var MAX_REQUEST_MS = 6e5;
async function askCenter(request) {
  const { center, path, method, pass, idleTimeoutMs, signal } = request;
  const controller = new AbortController();
  const cancel = () => controller.abort();
  const giveUp = () => controller.abort(new Error("it took too long"));
  const deadline = setTimeout(giveUp, MAX_REQUEST_MS);
  let silence = setTimeout(giveUp, idleTimeoutMs);
  signal?.addEventListener("abort", cancel);
  try {
    signal?.throwIfAborted();
    const response = await (request.fetch ?? fetch)(center.replace(/\/$/, "") + path, {
      method,
      body: request.body,
      headers: pass === void 0 ? {} : { Authorization: `Bearer ${pass}` },
      signal: controller.signal
    });
    const total = lengthOf(response);
    const body = await readBody(response, request.maxBytes, (received) => {
      clearTimeout(silence);
      silence = setTimeout(giveUp, idleTimeoutMs);
      if (response.ok) request.onProgress?.(received, total);
    });
    return { status: response.status, body };
  } catch (cause) {
    signal?.throwIfAborted();
    const message = `The center at ${center} gave no usable answer: ${messageOf(cause)}.`;
    throw new TickwardenError("unreachable", message, { cause });
  } finally {
    clearTimeout(deadline);
    clearTimeout(silence);
    signal?.removeEventListener("abort", cancel);
    cancel();
  }
}
function describeRefusal({ status, body }) {
  try {
    const { detail } = JSON.parse(fromUtf8(body));
    if (typeof detail === "string") return `${status} (${detail})`;
  } catch {
  }
  return String(status);
}
function lengthOf({ headers }) {
  if (headers.has("Content-Encoding")) return void 0;
  return Number(headers.get("Content-Length")) || void 0;
}
async function readBody(response, maxBytes, onPart) {
  const reader = response.body?.getReader();
  const parts = [];
  let received = 0;
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    received += part.value.length;
    if (received > maxBytes) throw new RangeError(`it sent over ${maxBytes} bytes`);
    parts.push(part.value);
    onPart(received);
  }
  return concat(parts);
}

// src/game/download.ts
var IDLE_TIMEOUT_MS = 2e4;
var MAX_ASSET_BYTES = 64 * 1024 * 1024;
var MAX_MATCH_ASSET_BYTES = 128 * 1024 * 1024;
var MAX_DRAWING_BYTES = 4 * 1024 * 1024;
var lastAssets = /* @__PURE__ */ new Map();
async function fetchBuild(digest, options) {
  return Build.compile(await fetchFile("build", digest, MAX_BUILD_BYTES, options));
}
async function fetchAssets(setup, options) {
  const [found, assets] = [/* @__PURE__ */ new Map(), []];
  const earlier = lastAssets;
  for (const digest of setup.assetSha256s) {
    const held = found.get(digest) ?? earlier.get(digest);
    const asset = held ?? await fetchFile("asset", digest, MAX_ASSET_BYTES, options);
    lastAssets = found.set(digest, asset);
    assets.push(asset);
    if (assets.reduce((sum, { length }) => sum + length, 0) > MAX_MATCH_ASSET_BYTES) {
      throw new TickwardenError("asset", "The assets are larger than those of any match.");
    }
  }
  return { ...setup, assets };
}
async function fetchDrawing(digest, options) {
  const path = `/v1/builds/${checked(digest)}/drawing`;
  return fromAnyCenter(options, async (center) => {
    const answer = await get(center, path, MAX_DRAWING_BYTES, options);
    return answer && fromUtf8(answer);
  });
}
function checked(digest) {
  if (/^[0-9a-f]{64}$/i.test(digest)) return digest.toLowerCase();
  throw new TickwardenError("usage", "A build or an asset is named by a SHA-256 of 64 hex digits.");
}
async function fetchFile(kind, name, maxBytes, options) {
  const digest = checked(name);
  return fromAnyCenter(options, async (center) => {
    const bytes = await get(center, `/v1/${kind}s/${digest}`, maxBytes, options);
    if (!bytes)
      throw new TickwardenError(kind, `The center at ${center} does not have ${kind} ${digest}.`);
    if (toHex(sha256(bytes)) === digest) return bytes;
    throw new TickwardenError(kind, `What ${center} sent is not ${kind} ${digest}.`);
  });
}
async function fromAnyCenter(options, ask) {
  let failure = new TickwardenError("usage", "No center was given to download from.");
  for (const center of options.centers) {
    try {
      return await ask(center);
    } catch (thrown) {
      options.signal?.throwIfAborted();
      failure = thrown;
    }
  }
  throw failure;
}
async function get(center, path, maxBytes, options) {
  const answer = await askCenter({
    ...options,
    center,
    path,
    maxBytes,
    idleTimeoutMs: IDLE_TIMEOUT_MS
  });
  if (answer.status === 200) return answer.body;
  if (answer.status === 404) return void 0;
  const message = `The center at ${center} answered ${describeRefusal(answer)} for ${path}.`;
  throw new TickwardenError("unreachable", message);
}

// src/client/asset-fetcher.ts
var RETRY_MS = 2e3;
var PATIENCE_MS = 12e4;
var AssetFetcher = class {
  #session;
  #options;
  #onDone;
  #fetchAt = 0;
  #failedAt;
  constructor(session, { centers, fetch: fetch2, onAssetProgress }, signal, onDone) {
    this.#session = session;
    this.#options = { centers, fetch: fetch2, onProgress: onAssetProgress, signal };
    this.#onDone = onDone;
  }
  /** Begins a download, if one is wanted and due. */
  poll() {
    const setup = this.#session.setupWithoutAssets;
    if (setup && performance.now() >= this.#fetchAt) void this.#fetch(setup);
  }
  async #fetch(setup) {
    this.#fetchAt = Infinity;
    try {
      this.#session.takeAssets(await fetchAssets(setup, this.#options));
    } catch (cause) {
      const error = asError(cause, "asset", "An asset cannot be fetched");
      const now = performance.now();
      this.#failedAt ??= now;
      if (error.code === "unreachable" && now - this.#failedAt < PATIENCE_MS)
        this.#fetchAt = now + RETRY_MS;
      else this.#session.fail(error);
    }
    this.#onDone();
  }
};

// ../../node_modules/@noble/ciphers/utils.js
function isBytes2(a) {
  return a instanceof Uint8Array || ArrayBuffer.isView(a) && a.constructor.name === "Uint8Array" && "BYTES_PER_ELEMENT" in a && a.BYTES_PER_ELEMENT === 1;
}
var atitle = (title) => title ? `"${title}" ` : "";
function abool(value, title = "") {
  if (typeof value !== "boolean")
    throw new TypeError(atitle(title) + "expected boolean, got type=" + typeof value);
  return value;
}
function anumber2(n, title = "") {
  if (typeof n !== "number")
    throw new TypeError(atitle(title) + "expected number, got " + typeof n);
  if (!Number.isSafeInteger(n) || n < 0)
    throw new RangeError(atitle(title) + "expected integer >= 0, got " + n);
  return n;
}
function abytes2(value, length, title = "") {
  if (isBytes2(value) && (length === void 0 || value.length === length))
    return value;
  if (length !== void 0)
    anumber2(length, "length");
  const bytes = isBytes2(value);
  const ofLen = length !== void 0 ? ` of length ${length}` : "";
  const got = bytes ? `length=${value.length}` : `type=${typeof value}`;
  const message = atitle(title) + "expected Uint8Array" + ofLen + ", got " + got;
  if (!bytes)
    throw new TypeError(message);
  throw new RangeError(message);
}
function u32(arr) {
  return new Uint32Array(arr.buffer, arr.byteOffset, Math.floor(arr.byteLength / 4));
}
var isLE = /* @__PURE__ */ (() => new Uint8Array(new Uint32Array([287454020]).buffer)[0] === 68)();
function byteSwap(word) {
  return word << 24 & 4278190080 | word << 8 & 16711680 | word >>> 8 & 65280 | word >>> 24 & 255;
}
function byteSwap32(arr) {
  for (let i2 = 0; i2 < arr.length; i2++) {
    arr[i2] = byteSwap(arr[i2]);
  }
  return arr;
}
var swap32IfBE = isLE ? (u) => u : byteSwap32;
function overlapBytes(a, b) {
  if (!a.byteLength || !b.byteLength)
    return false;
  return a.buffer === b.buffer && // best we can do, may fail with an obscure Proxy
  a.byteOffset < b.byteOffset + b.byteLength && // a starts before b end
  b.byteOffset < a.byteOffset + a.byteLength;
}
function equalBytes(a, b) {
  a = abytes2(a);
  b = abytes2(b);
  if (a.length !== b.length)
    return false;
  let diff = 0;
  for (let i2 = 0; i2 < a.length; i2++)
    diff |= a[i2] ^ b[i2];
  return diff === 0;
}
function _checkExtraAAD(args, withAAD, start2 = 0) {
  for (let i2 = start2; i2 < args.length; i2++) {
    if (isBytes2(args[i2]))
      throw new TypeError(withAAD ? "AAD expected as a single argument" : "AAD not supported");
  }
}
function _consumeEncryption(consumed) {
  if (!consumed)
    return true;
  const error = new Error("cannot encrypt() twice with same key + nonce");
  Object.defineProperty(error, "code", { value: "ERR_CIPHER_ENCRYPT_TWICE" });
  throw error;
}
var wrapCipher = /* @__NO_SIDE_EFFECTS__ */ (params, constructor) => {
  function wrappedCipher(key, ...args) {
    abytes2(key, void 0, "key");
    if (params.nonceLength !== void 0) {
      const nonce2 = args[0];
      abytes2(nonce2, params.varSizeNonce ? void 0 : params.nonceLength, "nonce");
      args[0] = copyBytes(nonce2);
    }
    const tagl = params.tagLength;
    const aadStart = params.nonceLength !== void 0 ? 1 : 0;
    if (!params.withAAD)
      _checkExtraAAD(args, false, aadStart);
    if (params.withAAD && args[aadStart] !== void 0)
      abytes2(args[aadStart], void 0, "AAD");
    const cipher = constructor(key, ...args);
    const checkOutput = (fnLength, output) => {
      if (output !== void 0) {
        if (fnLength !== 2)
          throw new TypeError("cipher output not supported");
        abytes2(output, void 0, "output");
      }
    };
    let consumed = false;
    const wrCipher = {
      encrypt(data, output) {
        consumed = _consumeEncryption(consumed);
        abytes2(data, void 0, "data");
        checkOutput(cipher.encrypt.length, output);
        return cipher.encrypt(data, output);
      },
      decrypt(data, output) {
        abytes2(data, void 0, "data");
        if (tagl && data.length < tagl)
          throw new Error('"ciphertext" expected length >= tagLength=' + tagl);
        checkOutput(cipher.decrypt.length, output);
        return cipher.decrypt(data, output);
      }
    };
    return wrCipher;
  }
  Object.assign(wrappedCipher, params);
  return wrappedCipher;
};
function getOutput(expectedLength, out, onlyAligned = true) {
  anumber2(expectedLength, "expectedLength");
  abool(onlyAligned, "onlyAligned");
  if (out === void 0)
    return new Uint8Array(expectedLength);
  abytes2(out, expectedLength, "output");
  if (onlyAligned && !isAligned32(out))
    throw new Error("invalid output, must be aligned");
  return out;
}
function isAligned32(bytes) {
  return bytes.byteOffset % 4 === 0;
}
function copyBytes(bytes) {
  abytes2(bytes);
  const res = new Uint8Array(bytes.length);
  res.set(bytes);
  return res;
}

// ../../node_modules/@noble/hashes/hmac.js
var _HMAC = class {
  oHash;
  iHash;
  blockLen;
  outputLen;
  canXOF = false;
  finished = false;
  destroyed = false;
  constructor(hash, key) {
    ahash(hash);
    abytes(key, void 0, "key");
    this.iHash = hash.create();
    if (typeof this.iHash.update !== "function")
      throw new Error("expected Hash instance");
    this.blockLen = this.iHash.blockLen;
    this.outputLen = this.iHash.outputLen;
    const blockLen = this.blockLen;
    const pad = new Uint8Array(blockLen);
    let hashedKey;
    let oHash;
    try {
      if (key.length > blockLen) {
        const keyHash = hash.create();
        try {
          hashedKey = new Uint8Array(_checkOutputLength(keyHash.outputLen));
          keyHash.update(key).digestInto(hashedKey);
        } finally {
          keyHash.destroy();
        }
      }
      pad.set(hashedKey ?? key);
      for (let i2 = 0; i2 < pad.length; i2++)
        pad[i2] ^= 54;
      this.iHash.update(pad);
      this.oHash = oHash = hash.create();
      for (let i2 = 0; i2 < pad.length; i2++)
        pad[i2] ^= 54 ^ 92;
      oHash.update(pad);
    } catch (error) {
      this.iHash.destroy();
      oHash?.destroy();
      throw error;
    } finally {
      clean(pad);
      if (hashedKey)
        clean(hashedKey);
    }
  }
  update(buf) {
    aexists(this);
    this.iHash.update(buf);
    return this;
  }
  digestInto(out) {
    aexists(this);
    aoutput(out, this);
    this.finished = true;
    const buf = out.subarray(0, this.outputLen);
    this.iHash.digestInto(buf);
    this.oHash.update(buf);
    this.oHash.digestInto(buf);
    this.destroy();
  }
  digest() {
    aexists(this);
    return _digestOutput(this);
  }
  _cloneInto(to) {
    const existing = to;
    to ||= Object.create(Object.getPrototypeOf(this), {});
    const { oHash, iHash, finished, destroyed, blockLen, outputLen, canXOF } = this;
    to = to;
    to.finished = finished;
    to.destroyed = destroyed;
    to.blockLen = blockLen;
    to.outputLen = outputLen;
    to.canXOF = canXOF;
    to.oHash = oHash._cloneInto(existing?.oHash);
    to.iHash = iHash._cloneInto(existing?.iHash);
    return to;
  }
  clone() {
    return this._cloneInto();
  }
  destroy() {
    this.destroyed = true;
    this.oHash.destroy();
    this.iHash.destroy();
  }
};
var hmac = /* @__PURE__ */ (() => {
  const hmac_ = ((hash, key, message) => _hashOnce(new _HMAC(hash, key), message));
  hmac_.create = (hash, key) => new _HMAC(hash, key);
  return hmac_;
})();

// ../../node_modules/@noble/hashes/hkdf.js
var HKDF_COUNTER = /* @__PURE__ */ Uint8Array.of(0);
var EMPTY_BUFFER = /* @__PURE__ */ Uint8Array.of();
function expand(hash, prk, info, length = 32, _recycled) {
  ahash(hash);
  anumber(length, "length");
  abytes(prk, void 0, "prk");
  const olen = hash.outputLen;
  if (prk.length < olen)
    throw new Error('"prk" must be at least HashLen octets');
  if (length > 255 * olen)
    throw new Error("Length must be <= 255*HashLen");
  const blocks = Math.ceil(length / olen);
  if (info === void 0)
    info = EMPTY_BUFFER;
  else
    abytes(info, void 0, "info");
  if (!blocks) {
    if (_recycled)
      clean(prk);
    return new Uint8Array();
  }
  const okm = _recycled && blocks === 1 ? prk : new Uint8Array(blocks * olen);
  const { iHash, oHash } = hmac.create(hash, prk);
  const T = _recycled ? prk : new Uint8Array(olen);
  const worker = blocks > 1 ? _recycled?.iHash || hash.create() : void 0;
  for (let counter = 0; counter < blocks - 1; counter++) {
    HKDF_COUNTER[0] = counter + 1;
    const iWork = iHash._cloneInto(worker);
    if (counter)
      iWork.update(T);
    iWork.update(info).update(HKDF_COUNTER).digestInto(T);
    oHash._cloneInto(worker).update(T).digestInto(T);
    okm.set(T, olen * counter);
  }
  HKDF_COUNTER[0] = blocks;
  if (blocks > 1)
    iHash.update(T);
  iHash.update(info).update(HKDF_COUNTER).digestInto(T);
  oHash.update(T).digestInto(T);
  okm.set(T, olen * (blocks - 1));
  iHash.destroy();
  oHash.destroy();
  worker?.destroy();
  if (T !== okm)
    clean(T);
  clean(HKDF_COUNTER);
  if (length === okm.length)
    return okm;
  const res = okm.slice(0, length);
  clean(okm);
  return res;
}
var hkdf = (hash, ikm, salt, info, length) => {
  ahash(hash);
  anumber(length, "length");
  if (salt === void 0)
    salt = new Uint8Array(hash.outputLen);
  const HMAC = hmac.create(hash, salt).update(ikm);
  return expand(hash, HMAC.digest(), info, length, HMAC);
};

// src/link/handshake.ts
var RANDOM_BYTES = 16;
var VERSION = 1;
var KINDS = { hello: 1, challenge: 2, proof: 3, unknownTicket: 5 };
var SERIAL_BYTES = 8;
var MAC_BYTES = 16;
var SIGNED_BYTES = 59;
var KEY_BYTES = 32;
var CONNECTION_ID_BYTES = 8;
function hello(key, random) {
  const writer = new Writer().u8(KINDS.hello).u8(VERSION).put(key.room).u8(key.seat).put(random);
  return sign(key, writer.put(new Uint8Array(SERIAL_BYTES + RANDOM_BYTES)).finish());
}
function answerChallenge(key, random, packet) {
  const signed = packet.subarray(0, SIGNED_BYTES);
  if (packet[0] !== KINDS.challenge || !equalBytes(packet, sign(key, signed))) return void 0;
  const reader = new Reader(signed.subarray(1));
  const version = reader.u8();
  reader.take(key.room.length + 1);
  if (!equalBytes(reader.take(RANDOM_BYTES), random)) return void 0;
  if (version !== VERSION) {
    const message = `The server speaks protocol ${version}, and this client only ${VERSION}.`;
    throw new TickwardenError("outdated", message);
  }
  reader.take(SERIAL_BYTES);
  const serverRandom = reader.take(RANDOM_BYTES);
  const salt = concat([random, serverRandom]);
  const derive = (way) => hkdf(sha256, key.secret, salt, toUtf8(`tickwarden ${VERSION} ${way}`), KEY_BYTES);
  return {
    proof: sign(key, concat([Uint8Array.of(KINDS.proof), signed.subarray(1)])),
    keys: {
      id: serverRandom.slice(0, CONNECTION_ID_BYTES),
      sealing: derive("up"),
      opening: derive("down")
    }
  };
}
function isUnknownTicket(packet) {
  return packet.length === 1 && packet[0] === KINDS.unknownTicket;
}
function routePass(key) {
  return toHex(sign(key, toUtf8("tickwarden route")));
}
function sign({ secret }, bytes) {
  return concat([bytes, hmac(sha256, secret, bytes).subarray(0, MAC_BYTES)]);
}

// src/offline/run-store.ts
var KEPT_MS = 31 * 24 * 3600 * 1e3;
var RUN_NAME = /^[0-9a-f]{32}\.(log|surrendered)$/;
var KEY_PREFIX = "tickwarden-run/";
var PART_BYTES = 4096;
function defaultRunStore() {
  const folder = typeof process === "undefined" ? void 0 : inFolder();
  return folder ?? (typeof window === "undefined" ? null : new LocalRuns());
}
function inFolder() {
  if (!("getBuiltinModule" in process)) return void 0;
  const fs = process.getBuiltinModule("node:fs");
  const home = () => `${process.getBuiltinModule("node:os").homedir()}/.tickwarden/runs`;
  const { TICKWARDEN_RUN_FOLDER: given = "" } = process.env;
  const folder = given === "" ? home() : given;
  const remove = (name) => fs.rmSync(`${folder}/${name}`, { force: true });
  const isOld = (name) => {
    const written = fs.statSync(`${folder}/${name}`, { throwIfNoEntry: false })?.mtimeMs;
    return Date.now() - (written ?? Infinity) > KEPT_MS;
  };
  return {
    read(name) {
      fs.mkdirSync(folder, { recursive: true });
      fs.readdirSync(folder).filter((other) => RUN_NAME.test(other) && isOld(other)).forEach(remove);
      return fs.existsSync(`${folder}/${name}`) ? fs.readFileSync(`${folder}/${name}`) : void 0;
    },
    append: (name, bytes) => fs.appendFileSync(`${folder}/${name}`, bytes),
    remove
  };
}
var LocalRuns = class {
  read(name) {
    for (const key of Object.keys(localStorage).filter((key2) => key2.startsWith(KEY_PREFIX))) {
      if (Date.now() - parseInt(localStorage.getItem(key) ?? "") > KEPT_MS)
        localStorage.removeItem(key);
    }
    const parts = this.#keysOf(name).map((key) => this.#bytesOf(key));
    return parts.length > 0 ? concat(parts) : void 0;
  }
  append(name, bytes) {
    const keys = this.#keysOf(name);
    const last = keys.slice(-1).map((key2) => this.#bytesOf(key2)).filter((part) => part.length < PART_BYTES);
    const key = `${KEY_PREFIX}${name}/${keys.length - last.length}`;
    localStorage.setItem(key, `${Date.now()} ${base64Encode(concat([...last, bytes]))}`);
  }
  remove(name) {
    this.#keysOf(name).reverse().forEach((key) => localStorage.removeItem(key));
  }
  #keysOf(name) {
    const keys = [];
    const next = () => `${KEY_PREFIX}${name}/${keys.length}`;
    while (localStorage.getItem(next()) !== null) keys.push(next());
    return keys;
  }
  #bytesOf(key) {
    return base64Decode(localStorage.getItem(key)?.split(" ")[1] ?? "");
  }
};

// src/offline/driver.ts
var RETRY_MS2 = 2e3;
var PATIENCE_MS2 = 12e4;
var MAX_ANSWER_BYTES = 16 * 1024;
var UPLOAD_MS = 3e4;
var BYTES_PER_MS = 16;
var PASSING_STATUSES = [408, 425];
var OfflineDriver = class {
  #session;
  #ticket;
  #pass;
  #options;
  #assets;
  #abort = new AbortController();
  #store;
  #names;
  #savedFrames = 0;
  #isMarked = false;
  #endedAt;
  #uploadAt = 0;
  #tries = 0;
  /** Has the session go on from what the store holds of its run. */
  constructor(session, ticket, key, options) {
    this.#session = session;
    this.#ticket = ticket;
    this.#pass = routePass(key);
    this.#options = { ...options, centers: options.centers ?? ticket.centers };
    this.#assets = new AssetFetcher(session, this.#options, this.#abort.signal, () => this.flush());
    this.#store = options.runStore === void 0 ? defaultRunStore() : options.runStore;
    this.#names = { log: `${toHex(key.room)}.log`, surrendered: `${toHex(key.room)}.surrendered` };
    this.#withStore((store) => this.#restore(store));
    this.flush();
  }
  /** Carries out whatever the session wants done. */
  flush() {
    if (this.#abort.signal.aborted) return;
    this.#withStore((store) => this.#save(store));
    if (this.#session.isOver) {
      this.#abort.abort();
      return;
    }
    this.#assets.poll();
    if (this.#session.status === "ending" && performance.now() >= this.#uploadAt)
      void this.#upload();
  }
  #withStore(use) {
    try {
      if (this.#store) use(this.#store);
    } catch (cause) {
      this.#session.fail(asError(cause, "runStore", "The run cannot be kept"));
    }
  }
  #restore(store) {
    const { frames } = this.#session;
    const saved = store.read(this.#names.log) ?? new Uint8Array();
    frames.restore(saved);
    this.#isMarked = this.#session.hasSurrendered = store.read(this.#names.surrendered) !== void 0;
    if (frames.encodeAfter(0).length < saved.length) store.remove(this.#names.log);
    else this.#savedFrames = frames.log.length;
  }
  #save(store) {
    const { frames, hasSurrendered } = this.#session;
    if (frames.log.length > this.#savedFrames)
      store.append(this.#names.log, frames.encodeAfter(this.#savedFrames));
    if (hasSurrendered && !this.#isMarked) store.append(this.#names.surrendered, new Uint8Array());
    [this.#savedFrames, this.#isMarked] = [frames.log.length, hasSurrendered];
  }
  async #upload() {
    const { frames, play } = this.#session;
    const { centers, fetch: fetch2 } = this.#options;
    const body = frames.encodeAfter(0);
    this.#uploadAt = Infinity;
    this.#endedAt ??= performance.now();
    try {
      const query = play?.frame === frames.log.length ? `?hash=${play.hash}` : "";
      const answer = await askCenter({
        center: centers[this.#tries++ % centers.length] ?? "",
        method: "PUT",
        path: `/v1/matches/${encodeURIComponent(this.#ticket.matchId)}/log${query}`,
        pass: this.#pass,
        body,
        maxBytes: MAX_ANSWER_BYTES,
        idleTimeoutMs: UPLOAD_MS + body.length / BYTES_PER_MS,
        fetch: fetch2,
        signal: this.#abort.signal
      });
      const { status } = answer;
      if (status === 202) this.#finish();
      else if (status < 400 || status >= 500 || PASSING_STATUSES.includes(status))
        this.#retry(describeRefusal(answer));
      else
        this.#session.fail(
          new TickwardenError(
            status === 401 ? "ticket" : "uploadRefused",
            `The run is refused: ${describeRefusal(answer)}.`
          )
        );
    } catch (cause) {
      this.#retry(messageOf(cause));
    }
    this.flush();
  }
  #finish() {
    this.#session.waiting = void 0;
    this.#session.close();
    this.#withStore((store) => Object.values(this.#names).forEach((name) => store.remove(name)));
  }
  #retry(why) {
    const now = performance.now();
    const elapsedMs = now - (this.#endedAt ?? now);
    this.#uploadAt = now + RETRY_MS2;
    this.#session.waiting = {
      cause: "center",
      elapsedMs,
      givesUpInMs: Math.max(PATIENCE_MS2 - elapsedMs, 0)
    };
    if (elapsedMs < PATIENCE_MS2) return;
    this.#session.fail(
      new TickwardenError("notUploaded", `The run has not been uploaded yet: ${why}`)
    );
  }
};

// src/client/events.ts
var REASONS = {
  [Declined.NOT_PLAYING]: "notPlaying",
  [Declined.NO_PAUSE_LEFT]: "noPauseLeft",
  [Declined.ALREADY_PAUSED]: "alreadyPaused",
  [Declined.NOT_OWN_PAUSE]: "notOwnPause",
  [Declined.CHAT_TOO_FAST]: "chatTooFast",
  [Declined.CHAT_MALFORMED]: "chatMalformed",
  [Declined.MUTED]: "muted"
};
function declineReason(declined) {
  return REASONS[declined] ?? "unknown";
}
var MAX_EVENTS = 1024;
var EventQueue = class {
  #events = [];
  push(event) {
    if (this.#events.push(event) > MAX_EVENTS) this.#events.shift();
  }
  take() {
    return this.#events.splice(0);
  }
};

// src/client/options.ts
var DEFAULT_BUDGET_MS = 8;
function checkGame(game, earlier) {
  if (earlier) throw new TickwardenError("usage", "The client already has its game.");
  if (game.prediction === game.simulation) {
    throw new TickwardenError("usage", "Prediction needs an instance of the game of its own.");
  }
}

// src/client/budget.ts
var COMMAND_OVERHEAD_BYTES = 8;
function costOf(commands) {
  return commands.reduce((sum, { payload }) => sum + payload.length + COMMAND_OVERHEAD_BYTES, 0);
}
var Budget = class {
  limits;
  #frameRate;
  #spent = 0;
  constructor(limits, frameRate) {
    this.limits = limits;
    this.#frameRate = frameRate;
  }
  /** This frame has arrived, and held so many bytes of the seat's commands. */
  accountFor(frame, spentBytes) {
    const share = this.#earnedBy(frame) - this.#earnedBy(frame - 1);
    this.#spent = Math.max(this.#spent + spentBytes - share, 0);
  }
  /** Takes the server's word for how far it is from full. */
  setSpent(bytes) {
    this.#spent = bytes;
  }
  /** `pendingBytes` is the cost of the commands that are not in the log yet. */
  read(pendingBytes) {
    const { burstBytes, bytesPerS, maxCommandBytes } = this.limits;
    const leftBytes = Math.max(burstBytes - this.#spent - pendingBytes, 0);
    return { leftBytes, burstBytes, bytesPerSecond: bytesPerS, maxCommandBytes };
  }
  #earnedBy(frame) {
    return Math.floor(this.limits.bytesPerS * frame / this.#frameRate);
  }
};

// src/client/input.ts
var LEAST_INTERVAL_MS = 4;
var FIRST_MARGIN_MS = 30;
var LONGEST_MARGIN_MS = 150;
var MARGIN_STEP_MS = 8;
var HITS_PER_MISS = 400;
var HeldInput = class {
  /** How much earlier than a round trip an input must leave, to be in time through jitter. */
  marginMs = 0;
  #value;
  /** The value that the server is sure to log, unless a later one replaces it. */
  #sent;
  #sentAt = -Infinity;
  #lastAim = 0;
  /** Inputs that were aimed up to here left before the margin last grew. */
  #grewAfter = 0;
  set(value) {
    if (!this.#value) this.marginMs = FIRST_MARGIN_MS;
    this.#value = new Uint8Array(value);
  }
  /** The value to send now for the frame `aim`, unless the server has it. */
  take(now, aim) {
    if (!this.#value || now - this.#sentAt < LEAST_INTERVAL_MS) return void 0;
    if (this.#sent && equalBytes(this.#sent, this.#value)) return void 0;
    [this.#sent, this.#sentAt, this.#lastAim] = [this.#value, now, aim];
    return this.#value;
  }
  /** The last value may not be in the log, or the game may have let go of it. */
  sendAgain() {
    this.#sent = void 0;
  }
  /** An input that was aimed at one frame was logged or replaced in another. */
  landed(aim, frame, periodMs) {
    if (frame <= aim) {
      this.marginMs = Math.max(this.marginMs - MARGIN_STEP_MS / HITS_PER_MISS, 0);
    } else if ((frame - aim - 1) * periodMs <= LONGEST_MARGIN_MS && aim > this.#grewAfter) {
      this.marginMs = Math.min(this.marginMs + MARGIN_STEP_MS, LONGEST_MARGIN_MS);
      this.#grewAfter = this.#lastAim;
    }
  }
};

// src/client/outbox.ts
var DEFAULT_COMMAND_BYTES = 1e3;
var MAX_PENDING_BYTES = 256 * 1024;
var BAD_NUMBER = 4294967295;
var MAX_REMEMBERED = 1024;
var MAX_KEPT_BYTES = 1024 * 1024;
var REASONS2 = {
  [Refused_Reason.TOO_LARGE]: "tooLarge",
  [Refused_Reason.OVER_BUDGET]: "overBudget",
  [Refused_Reason.NOT_PLAYING]: "notPlaying",
  [Refused_Reason.EXPIRED]: "expired"
};
var Outbox = class {
  input = new HeldInput();
  #seat;
  #events;
  /** A command is numbered when it is first sent, since only a welcome says what is free. */
  #unsent = [];
  #sent = [];
  #landed = [];
  #keptBytes = 0;
  #nextId = 0;
  #nextNumber = 0;
  /** The server had those below this before this connection. */
  #knownBelow = 0;
  /** The server has those below this, or they are on their way on this connection. */
  #sentBelow = 0;
  /** The cost of the unsent and the sent. */
  #pendingBytes = 0;
  #budget;
  constructor(seat, events) {
    this.#seat = seat;
    this.#events = events;
  }
  /** Those that are still expected to land, in order. */
  get pending() {
    return [...this.#sent.filter(({ number }) => number >= this.#knownBelow), ...this.#unsent];
  }
  /** The lowest number that it has yet to see logged. */
  get firstAwaited() {
    return this.#sent[0]?.number ?? this.#nextNumber;
  }
  get inputBudget() {
    return this.#budget?.read(this.#pendingBytes);
  }
  get #isFull() {
    const isOutOfNumbers = this.#nextNumber + this.#unsent.length >= BAD_NUMBER;
    return this.#pendingBytes > MAX_PENDING_BYTES || isOutOfNumbers;
  }
  fits(payload) {
    return payload.length <= (this.#budget?.limits.maxCommandBytes ?? DEFAULT_COMMAND_BYTES);
  }
  setInput(input) {
    if (this.fits(input)) this.input.set(input);
    else
      throw new TickwardenError("usage", "The input is longer than the match's commands may be.");
  }
  /** Adds the held input for the frame `aim`, if it has changed. */
  addInput(now, framesHeld, aim) {
    const payload = this.#isFull ? void 0 : this.input.take(now, aim);
    if (!payload) return;
    this.#unsent.push({
      id: void 0,
      payload,
      framesHeld,
      lastFrame: 0,
      aimedAt: aim,
      expectedIn: aim
    });
    this.#pendingBytes += costOf([{ payload }]);
  }
  /** Inputs that a lost connection did not deliver are stale by now, and the latest goes again. */
  started() {
    this.#unsent = this.#unsent.filter(({ aimedAt }) => aimedAt === 0);
    this.#sent = this.#sent.filter(
      ({ aimedAt, number }) => aimedAt === 0 || number < this.#knownBelow
    );
    this.#pendingBytes = costOf(this.#unsent) + costOf(this.#sent);
    this.input.sendAgain();
  }
  /** Gives the command's id. Without a timing the seat is not playing, and it is refused. */
  add(payload, timing) {
    const id = this.#nextId++;
    if (!timing) this.#refuse(id, "notPlaying");
    else if (!this.fits(payload)) this.#refuse(id, "tooLarge");
    else if (this.#isFull) this.#refuse(id, "overBudget");
    else {
      this.#unsent.push({ id, payload: new Uint8Array(payload), aimedAt: 0, ...timing });
      this.#pendingBytes += costOf([{ payload }]);
    }
    return id;
  }
  /** Those below `nextCommand` are kept all the same: a failover could still lose them. */
  welcomed({ nextCommand, input }, frameRate) {
    if (input) this.#budget ??= new Budget(input, frameRate);
    this.#knownBelow = this.#sentBelow = nextCommand;
    this.#nextNumber = Math.max(this.#nextNumber, nextCommand);
  }
  /** Those that this connection has yet to carry. */
  takeDue() {
    for (const command of this.#unsent) this.#sent.push({ ...command, number: this.#nextNumber++ });
    this.#unsent = [];
    const due = this.#sent.filter(({ number }) => number >= this.#sentBelow);
    this.#sentBelow = this.#nextNumber;
    return due;
  }
  /** Settles the commands that a new frame holds, and those that it has gone past. */
  logged(frame, periodMs) {
    const own = frame.commandsOf(this.#seat);
    this.#budget?.accountFor(frame.number, costOf(own));
    for (const { number } of own) {
      const command = this.#settle(number, frame.number, periodMs);
      if (command && this.#landed.push(command) > MAX_REMEMBERED) this.#landed.shift();
    }
  }
  /** The same for a view. */
  confirmed({ logged, budgetSpent }, periodMs) {
    this.#budget?.setSpent(budgetSpent);
    for (const { number, frame } of logged) {
      const command = this.#settle(number, frame, periodMs);
      if (!command || command.aimedAt > 0) continue;
      this.#landed.push({ ...command, lastFrame: 0 });
      this.#keptBytes += costOf([command]);
    }
    while (this.#keptBytes > MAX_KEPT_BYTES) this.#keptBytes -= costOf(this.#landed.splice(0, 256));
  }
  refused({ reason, first, last }) {
    for (const { id, aimedAt } of this.#remove(first, last)) {
      if (aimedAt > 0) this.input.sendAgain();
      this.#refuse(id, REASONS2[reason] ?? "unknown");
    }
  }
  /** Keeps again this seat's commands from frames that a move has voided. */
  takeBack(frames) {
    const voided = frames.flatMap(
      (frame) => frame.commandsOf(this.#seat).map(({ number, payload }) => {
        const timing = { framesHeld: frame.number - 1, lastFrame: 0, aimedAt: 0, expectedIn: 0 };
        const remembered = this.#landed.findLast((command) => command.number === number);
        return remembered ?? { id: void 0, number, payload, ...timing };
      })
    );
    this.#sent = [...voided, ...this.#sent];
    this.#pendingBytes += costOf(voided);
  }
  /** The same in a streamed match, where the new server's welcome says which they are. */
  takeBackUnlogged() {
    const first = this.#landed.findLastIndex(({ number }) => number < this.#knownBelow) + 1;
    const voided = this.#landed.splice(first);
    this.#sent = [...voided, ...this.#sent];
    this.#pendingBytes += costOf(voided);
    this.#keptBytes -= costOf(voided);
  }
  /** The log has this number in this frame. Gives the command, unless an earlier client sent it. */
  #settle(number, frame, periodMs) {
    const settled = this.#remove(0, number);
    for (const command of settled) {
      if (command.aimedAt > 0) this.input.landed(command.aimedAt, frame, periodMs);
      if (command.number < number) this.#refuse(command.id, "unknown");
    }
    return settled.find((command) => command.number === number);
  }
  #remove(first, last) {
    const placeOf = (number) => {
      const place = this.#sent.findIndex((command) => command.number >= number);
      return place < 0 ? this.#sent.length : place;
    };
    const start2 = placeOf(first);
    const named = this.#sent.splice(start2, placeOf(last + 1) - start2);
    this.#pendingBytes -= costOf(named);
    return named;
  }
  #refuse(id, reason) {
    if (id !== void 0) this.#events.push({ kind: "refused", command: id, reason });
  }
};

// src/client/room-status.ts
var RoomStatus = class {
  loading = [];
  lagging = [];
  pauseBudgetsMs = [];
  /** When missing seats are no longer waited for. */
  loadingEndsAt;
  /** How long a seat may be away. */
  seatHeldMs;
  #events;
  #pause;
  constructor(events) {
    this.#events = events;
  }
  pause(now) {
    if (!this.#pause) return void 0;
    return { seat: this.#pause.seat, resumesInMs: Math.max(this.#pause.endsAt - now, 0) };
  }
  /** A new connection is told what holds now, but not what has ended meanwhile. */
  welcomed(seats, abandonAfterS) {
    this.seatHeldMs = abandonAfterS * 1e3;
    this.#pause = void 0;
    this.lagging = [];
    if (this.loading.length === 0) this.loading = new Array(seats).fill(0);
  }
  apply(notice, now) {
    switch (notice.case) {
      case "loading": {
        const { percent, deadlineInMs } = notice.value;
        this.loading = [...percent];
        this.loadingEndsAt = deadlineInMs === void 0 ? void 0 : now + deadlineInMs;
        break;
      }
      case "pauses": {
        const { seat, resumesInMs, budgetMs } = notice.value;
        this.#pause = seat === void 0 ? void 0 : { seat, endsAt: now + resumesInMs };
        this.pauseBudgetsMs = budgetMs;
        break;
      }
      case "lagging":
        this.lagging = notice.value.seats.map(({ seat, behindMs, forfeitsInS }) => {
          return { seat, behindMs, forfeitsInSeconds: forfeitsInS };
        });
        break;
      case "chat": {
        const { seat, text, isForTeam } = notice.value;
        this.#events.push({ kind: "chat", seat, text, audience: isForTeam ? "team" : "all" });
        break;
      }
      case "declined":
        this.#events.push({ kind: "declined", reason: declineReason(notice.value) });
    }
  }
};

// src/game/setup.ts
var MAX_FRAME_RATE = 120;
var MAX_SEATS = 64;
var MAX_ASSETS = 64;
function setupFrom(message) {
  if (!message) throw new RangeError("the setup is missing");
  const { seed, frameRate, config, seats, assets } = message;
  if (frameRate < 1 || frameRate > MAX_FRAME_RATE || seats.length > MAX_SEATS) {
    throw new RangeError(`the setup has ${seats.length} seats at ${frameRate} frames a second`);
  }
  if (assets.length > MAX_ASSETS) throw new RangeError(`the setup has ${assets.length} assets`);
  return {
    seed,
    frameRate,
    config: fromUtf8(config),
    seats: seats.map(({ team, bot, open, data }) => ({
      team,
      isBot: bot,
      isOpen: open,
      data: fromUtf8(data)
    })),
    assetSha256s: assets.map((id) => toHex(id))
  };
}

// src/game/calls.ts
function start(game, setup) {
  if ("assetSha256s" in setup && setup.assetSha256s.length !== (setup.assets?.length ?? 0)) {
    throw new TickwardenError("usage", "The setup lacks its assets; get them with fetchAssets.");
  }
  game.start(game instanceof WasmSimulation ? setup : decodeSetup(encodeSetup(setup)));
}
function step(game, frame) {
  return game.step(game instanceof WasmSimulation ? frame : decodeFrame(encodeFrame(frame)));
}

// src/game/snapshot.ts
function restore(simulation, setup, snapshot) {
  try {
    if (snapshot) {
      simulation.load(snapshot.bytes);
      return snapshot.frame;
    }
  } catch {
  }
  start(simulation, setup);
  return 0;
}

// src/client/history.ts
var History = class {
  #maxBytes;
  #snapshots = [];
  #bytes = 0;
  constructor(maxBytes) {
    this.#maxBytes = maxBytes;
  }
  /** Adds the newest, and drops those that are before `oldestFrame` or do not fit. */
  add(snapshot, oldestFrame) {
    this.#snapshots.push(snapshot);
    this.#bytes += snapshot.bytes.length;
    for (let [oldest] = this.#snapshots; oldest; [oldest] = this.#snapshots) {
      if (oldest.frame >= oldestFrame && this.#bytes <= this.#maxBytes) break;
      this.#bytes -= oldest.bytes.length;
      this.#snapshots.shift();
    }
  }
  atOrBefore(frame) {
    return this.#snapshots.findLast((snapshot) => snapshot.frame <= frame);
  }
  atOrAfter(frame) {
    return this.#snapshots.find((snapshot) => snapshot.frame >= frame);
  }
  cutAfter(frame) {
    this.#snapshots = this.#snapshots.filter((snapshot) => snapshot.frame <= frame);
    this.#bytes = this.#snapshots.reduce((sum, { bytes }) => sum + bytes.length, 0);
  }
};

// src/client/confirmed.ts
var ConfirmedGame = class {
  simulation;
  startHash;
  canSave;
  setup;
  #history;
  /** A state that does not is not worth saving on every frame. */
  #fitsHistory;
  #frame = 0;
  #outcome;
  #jumps = 0;
  constructor(simulation, setup, historyBytes) {
    this.simulation = simulation;
    this.setup = setup;
    this.#history = new History(historyBytes);
    start(simulation, setup);
    this.startHash = simulation.hash();
    const first = simulation.save();
    this.canSave = first !== void 0;
    this.#fitsHistory = (first?.length ?? Infinity) <= historyBytes;
  }
  get frame() {
    return this.#frame;
  }
  /** Once it has ended, at `frame`. */
  get outcome() {
    return this.#outcome;
  }
  /** Rises whenever the state changes other than by a step, which voids any copy of it. */
  get jumps() {
    return this.#jumps;
  }
  /** Runs the next frame. States from `keepFrom` on go into the history. */
  step(frame, keepFrom) {
    this.#outcome = step(this.simulation, frame);
    this.#frame = frame.number;
    const snapshot = this.#fitsHistory && frame.number >= keepFrom ? this.save() : void 0;
    if (snapshot) this.#history.add(snapshot, keepFrom);
  }
  save() {
    const bytes = this.canSave ? this.simulation.save() : void 0;
    return bytes && { frame: this.#frame, bytes };
  }
  /** The earliest state that it still has from `frame` on. */
  earliestFrom(frame) {
    return this.#history.atOrAfter(frame) ?? (this.#frame >= frame ? this.save() : void 0);
  }
  /** Goes back to `frame` or an earlier one, if it is past that. */
  rewind(frame) {
    if (this.#frame > frame) this.#jump(this.#history.atOrBefore(frame));
  }
  /** Gives up all states of its own for the referee's, or for the start. */
  replace(snapshot) {
    this.#history.cutAfter(0);
    this.#jump(snapshot);
    if (snapshot?.frame === this.#frame) this.#history.add(snapshot, 0);
  }
  #jump(snapshot) {
    this.#frame = restore(this.simulation, this.setup, snapshot);
    this.#history.cutAfter(this.#frame);
    this.#outcome = void 0;
    this.#jumps += 1;
  }
};

// src/view.ts
var Camera = class {
  #take;
  #older;
  #newer;
  constructor(take) {
    this.#take = take;
  }
  /** Pictures the game, which stands at `frame`. */
  shoot(frame) {
    if (this.#newer?.frame !== frame) {
      this.#older = this.#newer;
      this.#newer = { frame, picture: this.#take() };
    }
    return this.#newer.picture;
  }
  /** The view of the game, which came to `frame` from `span` frames before. */
  view(frame, fraction, span = 1) {
    const current = this.shoot(frame);
    const before = this.#older?.frame === frame - span ? this.#older : { frame, picture: current };
    return { previous: before.picture, previousFrame: before.frame, current, frame, fraction };
  }
  /** For when the game's past has changed. */
  forget() {
    this.#older = this.#newer = void 0;
  }
};

// src/client/prediction.ts
var MAX_LEAD = 32;
var Prediction = class {
  #simulation;
  #camera;
  /** The frames that the copy has run and the confirmed game has not, as the game got them. */
  #guesses = /* @__PURE__ */ new Map();
  #frame = 0;
  #hasEnded = false;
  /** The confirmed game's `jumps` when the copy was loaded. */
  #jumps;
  #fault;
  constructor(simulation, picture) {
    this.#simulation = simulation;
    this.#camera = new Camera(() => picture(simulation));
  }
  get fault() {
    return this.#fault;
  }
  /** Runs the copy to `goal`. Undefined once it has failed. */
  view(input, goal, fraction) {
    if (this.#fault !== void 0) return void 0;
    try {
      if (!this.#holds(input, goal)) this.#reload(input.confirmed);
      while (this.#frame < goal && !this.#hasEnded) {
        if (this.#frame === goal - 1) this.#camera.shoot(this.#frame);
        this.#step(guess(input, this.#frame + 1));
      }
      return this.#camera.view(this.#frame, this.#frame === goal ? fraction : 1);
    } catch (thrown) {
      this.#fault = messageOf(thrown);
      return void 0;
    }
  }
  /** Whether all that the copy has run is still the best guess. */
  #holds(input, goal) {
    const { frame, jumps } = input.confirmed;
    if (jumps !== this.#jumps || this.#frame < frame || this.#frame > goal) return false;
    for (const [number, guessed] of this.#guesses) {
      if (!equalBytes(guessed, encodeFrame(guess(input, number)))) return false;
      if (number <= frame) this.#guesses.delete(number);
    }
    return true;
  }
  #reload(confirmed) {
    const snapshot = confirmed.save();
    if (!snapshot) throw new Error("The game cannot save, so it cannot be predicted.");
    const needsAssets = this.#jumps === void 0 && confirmed.setup.assets?.length;
    if (needsAssets) start(this.#simulation, confirmed.setup);
    this.#simulation.load(snapshot.bytes);
    this.#frame = snapshot.frame;
    this.#jumps = confirmed.jumps;
    this.#hasEnded = false;
    this.#guesses.clear();
    this.#camera.forget();
  }
  #step(frame) {
    this.#hasEnded = step(this.#simulation, frame) !== void 0;
    this.#frame = frame.number;
    this.#guesses.set(frame.number, encodeFrame(frame));
  }
};
function guess({ log, seat, pending }, number) {
  const logged = log.frame(number);
  if (logged) return logged;
  const entries = [];
  let landsIn = log.length + 1;
  let isLastAnInput = false;
  for (const { expectedIn, lastFrame, aimedAt, payload } of pending) {
    landsIn = Math.max(landsIn, expectedIn);
    if (landsIn !== number || lastFrame !== 0 && lastFrame < number) continue;
    if (isLastAnInput && aimedAt > 0) entries.pop();
    entries.push({ kind: "command", seat, payload });
    isLastAnInput = aimedAt > 0;
  }
  return { number, entries };
}

// src/offline/play.ts
var OfflinePlay = class {
  game;
  #frames;
  #context;
  #camera;
  #prediction;
  /** Frame N is due when this reaches N. */
  #place;
  /** Whether the confirmed game was drawn since frames last ran. If not, it needs no pictures. */
  #isWatched = false;
  constructor(game, setup, frames, context) {
    const { picture } = context.options;
    this.game = new ConfirmedGame(game.simulation, setup, 0);
    this.#frames = frames;
    this.#context = context;
    this.#camera = new Camera(() => picture(game.simulation));
    this.#prediction = game.prediction && new Prediction(game.prediction, picture);
    this.#place = frames.log.length;
  }
  get frame() {
    return this.game.frame;
  }
  get hash() {
    return toHex(this.game.simulation.hash());
  }
  get ending() {
    const { frame, outcome } = this.game;
    return outcome && { frame, outcome, hash: this.hash };
  }
  /** While it runs the frames that an earlier client saved. */
  get catchUp() {
    const { frame, outcome } = this.game;
    const target = this.#frames.log.length;
    return frame < target && !outcome ? { frame, target, fraction: frame / target } : void 0;
  }
  get predictionFault() {
    return this.#prediction?.fault;
  }
  view() {
    this.#isWatched = true;
    return this.#camera.view(this.frame, this.#fraction);
  }
  /** A command lands in the very next frame. */
  predictedView() {
    if (this.catchUp || this.game.outcome || this.#frames.isTimeUp) return this.view();
    const { seat, outbox } = this.#context;
    const input = { confirmed: this.game, log: this.#frames.log, seat, pending: outbox.pending };
    return this.#prediction?.view(input, this.frame + 1, this.#fraction) ?? this.view();
  }
  /** Moves the clock on by so many frames, and runs those that are due by the `deadline`. */
  run(frames, deadline) {
    const { log } = this.#frames;
    const place = this.catchUp ? log.length : Math.max(this.#place, this.frame) + frames;
    while (this.frame + 1 <= place && !this.game.outcome) {
      if (this.frame === log.length && !this.#frames.isTimeUp) this.#frames.close();
      const frame = log.frame(this.frame + 1);
      if (!frame) break;
      if (this.#isWatched && place < frame.number + 1) this.#camera.shoot(this.frame);
      this.game.step(frame, Infinity);
      for (const event of frame.entries) {
        if (event.kind !== "command") this.#context.events.push({ kind: "log", event });
      }
      if (this.#context.clock() >= deadline) break;
    }
    this.#isWatched = false;
    this.#place = place < this.frame + 1 ? place : this.frame;
  }
  get #fraction() {
    return Math.min(Math.max(this.#place - this.frame, 0), 1);
  }
};

// src/game/log.ts
var MAX_FRAMES = 14e5;
var MAX_LOG_BYTES = 256 * 1024 * 1024;
var MAX_FRAME_BYTES = 65536;
var MAX_LISTED_EVENTS = 1e5;
var Log = class {
  #frames = [];
  #events = [];
  #bytes = 0;
  get length() {
    return this.#frames.length;
  }
  get frames() {
    return this.#frames;
  }
  get events() {
    return this.#events;
  }
  frame(number) {
    return this.#frames[number - 1];
  }
  /** Adds one frame, and gives it. */
  push(bytes) {
    if (bytes.length > MAX_FRAME_BYTES) throw new RangeError(`a frame has ${bytes.length} bytes`);
    if (this.length >= MAX_FRAMES || this.#bytes + bytes.length > MAX_LOG_BYTES) {
      throw new RangeError("the log is longer than that of any match");
    }
    const frame = new LoggedFrame(this.length + 1, bytes);
    const entries = frame.entries;
    this.#frames.push(frame);
    this.#bytes += bytes.length;
    for (const entry of entries) {
      if (entry.kind === "command" || this.#events.length >= MAX_LISTED_EVENTS) continue;
      this.#events.push(entry);
    }
    return frame;
  }
  /** Adds whole frames that stand back to back, each behind its length. */
  extend(bytes) {
    const reader = new Reader(bytes);
    while (reader.remaining > 0) this.push(reader.take(reader.varint()));
  }
  /** The frames after `after` and up to `last`, each behind its length, cut into parts. */
  *encode(after, last, partBytes) {
    let writer = new Writer();
    for (const frame of this.#frames.slice(after, last)) {
      frame.writeTo(writer);
      if (writer.length < partBytes) continue;
      let rest = writer.finish();
      for (; rest.length >= partBytes; rest = rest.subarray(partBytes)) {
        yield rest.subarray(0, partBytes);
      }
      writer = new Writer().put(rest);
    }
    if (writer.length > 0) yield writer.finish();
  }
  /** Removes the frames after `frame`, and gives them. */
  cutAfter(frame) {
    const dropped = this.#frames.splice(frame);
    for (const { byteLength } of dropped) this.#bytes -= byteLength;
    this.#events = this.#events.filter((event) => event.frame <= frame);
    return dropped;
  }
};

// src/offline/run-log.ts
var TIME_UP = Uint8Array.of(68, 255, 1, 0);
var RunLog = class {
  /** As the game gets them. */
  log = new Log();
  #rules;
  #outbox;
  #budget;
  /** As they are uploaded, which is without the `end` event. */
  #encoded = [];
  #waiting = [];
  constructor(rules, outbox) {
    this.#rules = rules;
    this.#outbox = outbox;
    this.#budget = new Budget(rules.input, rules.frameRate);
    outbox.welcomed({ nextCommand: 0, input: rules.input }, rules.frameRate);
  }
  get isTimeUp() {
    return this.log.length >= this.#rules.maxFrames;
  }
  /** The frames after this one, in the log encoding. */
  encodeAfter(frame) {
    return concat(this.#encoded.slice(frame));
  }
  /** Takes the frames that an earlier client saved, as far as they are whole and within the rules. */
  restore(saved) {
    let nextCommand = 0;
    try {
      for (const reader = new Reader(saved); reader.remaining > 0 && !this.isTimeUp; ) {
        const bytes = reader.take(reader.varint());
        const frame = new LoggedFrame(0, bytes);
        const own = frame.commandsOf(this.#rules.seat);
        if (own.length < frame.entries.length || costOf(own) > this.#allowedBytes) break;
        this.#add(bytes);
        nextCommand = Math.max(nextCommand, ...own.map(({ number }) => number + 1));
      }
    } catch (cause) {
      if (!(cause instanceof RangeError)) throw cause;
    }
    this.#outbox.welcomed({ nextCommand }, this.#rules.frameRate);
  }
  get #allowedBytes() {
    return Math.min(this.#rules.input.frameBytes, this.#budget.read(0).leftBytes);
  }
  /** Closes the next frame, with as many of the waiting commands as it has room for. */
  close() {
    const all = [...this.#waiting, ...this.#outbox.takeDue()];
    const due = all.filter(({ aimedAt }, at) => aimedAt === 0 || !all[at + 1]?.aimedAt);
    const [writer, frame] = [new Writer(), this.log.length + 1];
    let [spent, taken] = [0, 0];
    for (const command of due) {
      const { number, payload, lastFrame } = command;
      const total = spent + costOf([command]);
      if (total > this.#rules.input.frameBytes) break;
      taken += 1;
      const hasExpired = lastFrame > 0 && lastFrame < frame;
      if (hasExpired || total > this.#allowedBytes) {
        const reason = hasExpired ? Refused_Reason.EXPIRED : Refused_Reason.OVER_BUDGET;
        this.#outbox.refused({ reason, first: number, last: number });
      } else {
        writer.u8(this.#rules.seat).varint(number).varint(payload.length).put(payload);
        spent = total;
      }
    }
    this.#waiting = due.slice(taken);
    this.#add(writer.finish());
  }
  #add(entries) {
    this.#encoded.push(new Writer().varint(entries.length).put(entries).finish());
    const isLast = this.log.length + 1 === this.#rules.maxFrames;
    const frame = this.log.push(isLast ? concat([entries, TIME_UP]) : entries);
    this.#budget.accountFor(frame.number, costOf(frame.commandsOf(this.#rules.seat)));
    this.#outbox.logged(frame, 0);
  }
};

// src/offline/session.ts
var LONGEST_GAP_MS = 250;
var DEV_VERSION = "@dev-";
var OfflineSession = class {
  events = new EventQueue();
  roomStatus = new RoomStatus(this.events);
  linkStats = {
    roundTripMs: void 0,
    jitterMs: 0,
    bufferMs: 0,
    bufferedFrames: 0,
    bytesSent: 0,
    bytesReceived: 0
  };
  frames;
  setup;
  play;
  speed = 1;
  hasSurrendered = false;
  /** Set while its log cannot be uploaded. */
  waiting;
  #ticket;
  #run;
  #context;
  #game;
  #polledAt;
  #inputs = 0;
  #isPaused = false;
  #end;
  constructor(ticket, run, options, clock) {
    const [{ events }, { seat }, { maxFrames = 0, input } = {}] = [this, ticket, run.rules];
    if (!input || !run.setup)
      throw new TickwardenError("ticket", "The ticket's run is incomplete.");
    const outbox = new Outbox(seat, events);
    this.setup = setupFrom(run.setup);
    this.frames = new RunLog({ seat, frameRate: this.setup.frameRate, maxFrames, input }, outbox);
    this.#ticket = ticket;
    this.#run = run;
    this.#context = { seat, options, outbox, events, clock };
  }
  get setupWithoutAssets() {
    return this.setup.assetSha256s.length > 0 && !this.setup.assets ? this.setup : void 0;
  }
  get isOver() {
    return this.#end !== void 0;
  }
  get error() {
    return this.#end?.error;
  }
  get status() {
    if (this.#end) return this.#end.error ? "failed" : "finished";
    if (!this.play) return "loading";
    if (this.play.catchUp) return "catchingUp";
    const { isTimeUp, log } = this.frames;
    if (this.play.game.outcome || isTimeUp || this.hasSurrendered && log.length > 0)
      return "ending";
    return this.#isPaused ? "paused" : "playing";
  }
  get paused() {
    return this.#isPaused ? { seat: this.#ticket.seat, resumesInMs: Infinity } : void 0;
  }
  get inputBudget() {
    return this.#context.outbox.inputBudget;
  }
  reportProgress() {
  }
  ready(game) {
    checkGame(game, this.#game);
    this.#game = game;
    this.#guard(() => this.#load());
  }
  takeAssets(setup) {
    this.setup = setup;
    this.#guard(() => this.#load());
  }
  setInput(input) {
    this.#context.outbox.setInput(input);
  }
  send(payload, lifetimeMs) {
    const held = this.frames.log.length;
    const frames = Math.floor((lifetimeMs ?? 0) * this.setup.frameRate / 1e3) || 0;
    const lastFrame = lifetimeMs === void 0 ? 0 : Math.max(held + frames, 1);
    const timing = { framesHeld: held, lastFrame, expectedIn: held + 1 };
    return this.#context.outbox.add(
      payload,
      this.#end || this.status === "ending" ? void 0 : timing
    );
  }
  request(what) {
    this.#isPaused = what === "pause";
  }
  surrender() {
    this.hasSurrendered = true;
  }
  chat(audience, text) {
    this.events.push({ kind: "chat", seat: this.#ticket.seat, audience, text });
  }
  close() {
    this.#end ??= { error: void 0 };
  }
  fail(error) {
    this.#end ??= { error };
  }
  poll() {
    const { clock, options, outbox } = this.#context;
    const [now, held] = [clock(), this.frames.log.length];
    const elapsedMs = Math.min(now - (this.#polledAt ?? now), LONGEST_GAP_MS);
    this.#polledAt = now;
    if (!this.play || this.status === "ending") return;
    if (!this.#isPaused) outbox.addInput(this.#inputs += 1e3, held, held + 1);
    const bound = this.#run.rules?.offline?.maxSpeed ?? 0;
    const speed = this.#isPaused ? 0 : Math.min(this.speed, bound > 0 ? bound : Infinity);
    const frames = speed === Infinity ? speed : speed * elapsedMs * this.setup.frameRate / 1e3;
    const deadline = now + (options.timeBudgetMs ?? DEFAULT_BUDGET_MS);
    this.#guard(() => this.play?.run(this.hasSurrendered ? 1 : frames, deadline));
  }
  #load() {
    if (!this.#game || this.setupWithoutAssets) return;
    const { game } = this.#ticket;
    const isSameGame = game.includes(DEV_VERSION) ? game.split("@")[0] === this.#game.game.split("@")[0] : game === this.#game.game;
    const play = isSameGame ? new OfflinePlay(this.#game, this.setup, this.frames, this.#context) : void 0;
    const { startHash } = this.#run;
    if (!play || startHash.length > 0 && !equalBytes(startHash, play.game.startHash)) {
      throw new TickwardenError(
        "outdated",
        `This client's game is not the match's, which is ${game}.`
      );
    }
    this.play = play;
    this.events.push({ kind: "started" });
  }
  #guard(action) {
    if (this.#end) return;
    try {
      action();
    } catch (cause) {
      this.fail(asError(cause, "game", "The game failed"));
    }
  }
};

// src/client/driver.ts
var TICK_MS = 25;
var MAX_BUFFERED_BYTES = 256 * 1024;
var MAX_ROUTE_BYTES = 16 * 1024;
var ROUTE_TIMEOUT_MS = 3e3;
var Driver = class {
  #session;
  #ticket;
  #pass;
  #options;
  #Socket;
  #timer;
  #abort = new AbortController();
  #assets;
  #socket;
  /** Each one turns to the next center. */
  #routeFailures = 0;
  constructor(session, ticket, key, options) {
    this.#session = session;
    this.#ticket = ticket;
    this.#pass = routePass(key);
    this.#options = options;
    this.#Socket = options.WebSocket ?? globalSocket();
    const centers = options.centers ?? ticket.centers;
    this.#assets = new AssetFetcher(
      session,
      { ...options, centers },
      this.#abort.signal,
      () => this.flush()
    );
    this.#timer = setInterval(() => this.#wake(), TICK_MS);
    this.flush();
  }
  /** Carries out whatever the session wants done. */
  flush() {
    for (const output of this.#session.takeOutputs()) this.#carryOut(output);
    this.#assets.poll();
    if (!this.#session.isOver) return;
    clearInterval(this.#timer);
    this.#abort.abort();
  }
  #wake(input) {
    if (input) this.#session.handle(input);
    this.#session.runUnattended();
    this.flush();
  }
  #carryOut(output) {
    switch (output.kind) {
      case "dial":
        this.#dial(output.server);
        break;
      case "send":
        if (this.#socket && this.#socket.bufferedAmount < MAX_BUFFERED_BYTES) {
          this.#socket.send(output.packet);
        }
        break;
      case "hangUp": {
        const socket = this.#socket;
        this.#socket = void 0;
        socket?.close();
        break;
      }
      case "askRoute":
        void this.#askRoute(output);
    }
  }
  #dial(server) {
    const url = `${this.#options.secure ?? isPageSecure() ? "wss" : "ws"}://${server}/`;
    try {
      this.#socket = new this.#Socket(url);
    } catch (cause) {
      this.#session.fail(asError(cause, "unreachable", `Cannot dial ${url}`));
      return;
    }
    const socket = this.#socket;
    const relay = (input) => {
      if (socket === this.#socket) this.#wake(input);
    };
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => relay({ kind: "opened" }));
    socket.addEventListener("close", () => relay({ kind: "closed" }));
    socket.addEventListener("error", () => relay({ kind: "closed" }));
    socket.addEventListener("message", ({ data }) => {
      if (data instanceof ArrayBuffer) relay({ kind: "packet", packet: new Uint8Array(data) });
    });
  }
  async #askRoute({ proof }) {
    const { matchId, seat } = this.#ticket;
    const action = proof ? `check-in/${toHex(proof)}` : "route";
    const path = `/v1/matches/${encodeURIComponent(matchId)}/seats/${seat}/${action}`;
    this.#wake({ kind: "route", answer: await this.#askEachCenter(path) });
  }
  /** Asks the centers in turn until one answers. Undefined if none does. */
  async #askEachCenter(path) {
    const centers = this.#options.centers ?? this.#ticket.centers;
    const first = this.#routeFailures % centers.length;
    for (const center of [...centers.slice(first), ...centers.slice(0, first)]) {
      const answer = await askCenter({
        center,
        method: "POST",
        path,
        pass: this.#pass,
        maxBytes: MAX_ROUTE_BYTES,
        idleTimeoutMs: ROUTE_TIMEOUT_MS,
        fetch: this.#options.fetch,
        signal: this.#abort.signal
      }).catch(() => void 0);
      if (answer?.status === 200 || answer?.status === 401) return answer;
      this.#routeFailures += 1;
    }
    return void 0;
  }
};
function globalSocket() {
  if (typeof WebSocket !== "undefined") return WebSocket;
  const message = 'There is no global WebSocket. Pass one as an option, such as that of "ws".';
  throw new TickwardenError("usage", message);
}
function isPageSecure() {
  return typeof location !== "undefined" && location.protocol === "https:";
}

// ../../node_modules/@noble/ciphers/_arx.js
function rotl(a, b) {
  return a << b | a >>> 32 - b;
}
function _getPoly1305Output(length, output, key, nonce2, AAD) {
  const out = getOutput(length, output, false);
  if (output && (overlapBytes(out, key) || overlapBytes(out, nonce2)))
    throw new RangeError("output overlapping key or nonce is not supported");
  if (output && AAD && overlapBytes(out, AAD))
    throw new RangeError("output overlapping AAD is not supported");
  return out;
}

// ../../node_modules/@noble/ciphers/_poly1305.js
var TWO_22 = 4194304;
var INV_22 = 1 / 4194304;
var INV_32 = 1 / 4294967296;
function polyCarryFold(st, off) {
  let c = 0;
  for (let i2 = 0; i2 < 5; i2++) {
    const v = st[off + i2] + c;
    c = Math.floor(v * INV_22);
    st[off + i2] = v - c * TWO_22;
  }
  let h5 = st[off + 5] + c;
  c = Math.floor(h5 / 1048576);
  st[off + 5] = h5 - c * 1048576;
  let h0 = st[off] + c * 5;
  c = Math.floor(h0 * INV_22);
  st[off] = h0 - c * TWO_22;
  for (let i2 = 1; i2 < 5; i2++) {
    const v = st[off + i2] + c;
    c = v >>> 22;
    st[off + i2] = v & 4194303;
  }
  h5 = st[off + 5] + c;
  c = h5 >>> 20;
  st[off + 5] = h5 & 1048575;
  h0 = st[off] + c * 5;
  c = h0 >>> 22;
  st[off] = h0 & 4194303;
  st[off + 1] += c;
}
function _polyInitR2(st) {
  const r0 = st[6];
  const r1 = st[7];
  const r2 = st[8];
  const r3 = st[9];
  const r4 = st[10];
  const r5 = st[11];
  const s1 = 20 * r1;
  const s2 = 20 * r2;
  const s3 = 20 * r3;
  const s4 = 20 * r4;
  const s5 = 20 * r5;
  st[12] = r0 * r0 + r1 * s5 + r2 * s4 + r3 * s3 + r4 * s2 + r5 * s1;
  st[13] = r0 * r1 + r1 * r0 + r2 * s5 + r3 * s4 + r4 * s3 + r5 * s2;
  st[14] = r0 * r2 + r1 * r1 + r2 * r0 + r3 * s5 + r4 * s4 + r5 * s3;
  st[15] = r0 * r3 + r1 * r2 + r2 * r1 + r3 * r0 + r4 * s5 + r5 * s4;
  st[16] = r0 * r4 + r1 * r3 + r2 * r2 + r3 * r1 + r4 * r0 + r5 * s5;
  st[17] = r0 * r5 + r1 * r4 + r2 * r3 + r3 * r2 + r4 * r1 + r5 * r0;
  polyCarryFold(st, 12);
}
function _polyBlocks2Way(st, m32, n32) {
  let h0 = st[0];
  let h1 = st[1];
  let h2 = st[2];
  let h3 = st[3];
  let h4 = st[4];
  let h5 = st[5];
  const r0 = st[6];
  const r1 = st[7];
  const r2 = st[8];
  const r3 = st[9];
  const r4 = st[10];
  const r5 = st[11];
  const q0 = st[12];
  const q1 = st[13];
  const q2 = st[14];
  const q3 = st[15];
  const q4 = st[16];
  const q5 = st[17];
  const s1 = 20 * r1;
  const s2 = 20 * r2;
  const s3 = 20 * r3;
  const s4 = 20 * r4;
  const s5 = 20 * r5;
  const p1 = 20 * q1;
  const p2 = 20 * q2;
  const p3 = 20 * q3;
  const p4 = 20 * q4;
  const p5 = 20 * q5;
  for (let i2 = 0; i2 < n32; i2 += 8) {
    const a0 = m32[i2];
    const a1 = m32[i2 + 1];
    const a2 = m32[i2 + 2];
    const a3 = m32[i2 + 3];
    const b0 = m32[i2 + 4];
    const b1 = m32[i2 + 5];
    const b2 = m32[i2 + 6];
    const b3 = m32[i2 + 7];
    h0 += a0 & 4194303;
    h1 += (a0 >>> 22 | a1 << 10) & 4194303;
    h2 += (a1 >>> 12 | a2 << 20) & 4194303;
    h3 += a2 >>> 2 & 4194303;
    h4 += (a2 >>> 24 | a3 << 8) & 4194303;
    h5 += a3 >>> 14 | 262144;
    const m0 = b0 & 4194303;
    const m1 = (b0 >>> 22 | b1 << 10) & 4194303;
    const m2 = (b1 >>> 12 | b2 << 20) & 4194303;
    const m3 = b2 >>> 2 & 4194303;
    const m4 = (b2 >>> 24 | b3 << 8) & 4194303;
    const m5 = b3 >>> 14 | 262144;
    const d0 = h0 * q0 + h1 * p5 + h2 * p4 + h3 * p3 + h4 * p2 + h5 * p1 + m0 * r0 + m1 * s5 + m2 * s4 + m3 * s3 + m4 * s2 + m5 * s1;
    const d1 = h0 * q1 + h1 * q0 + h2 * p5 + h3 * p4 + h4 * p3 + h5 * p2 + m0 * r1 + m1 * r0 + m2 * s5 + m3 * s4 + m4 * s3 + m5 * s2;
    const d2 = h0 * q2 + h1 * q1 + h2 * q0 + h3 * p5 + h4 * p4 + h5 * p3 + m0 * r2 + m1 * r1 + m2 * r0 + m3 * s5 + m4 * s4 + m5 * s3;
    const d3 = h0 * q3 + h1 * q2 + h2 * q1 + h3 * q0 + h4 * p5 + h5 * p4 + m0 * r3 + m1 * r2 + m2 * r1 + m3 * r0 + m4 * s5 + m5 * s4;
    const d4 = h0 * q4 + h1 * q3 + h2 * q2 + h3 * q1 + h4 * q0 + h5 * p5 + m0 * r4 + m1 * r3 + m2 * r2 + m3 * r1 + m4 * r0 + m5 * s5;
    const d5 = h0 * q5 + h1 * q4 + h2 * q3 + h3 * q2 + h4 * q1 + h5 * q0 + m0 * r5 + m1 * r4 + m2 * r3 + m3 * r2 + m4 * r1 + m5 * r0;
    const c0 = d0 * INV_22 | 0;
    const c1 = d1 * INV_22 | 0;
    const c2 = d2 * INV_22 | 0;
    const c3 = d3 * INV_22 | 0;
    const c4 = d4 * INV_22 | 0;
    const c5 = d5 * INV_22 | 0;
    const t0 = (d0 & 4194303) + c5 * 20;
    const t1 = (d1 & 4194303) + c0;
    const t2 = (d2 & 4194303) + c1;
    const t3 = (d3 & 4194303) + c2;
    const t4 = (d4 & 4194303) + c3;
    const t5 = (d5 & 4194303) + c4;
    h0 = (t0 & 4194303) + (t5 >>> 22) * 20;
    h1 = (t1 & 4194303) + (t0 >>> 22);
    h2 = (t2 & 4194303) + (t1 >>> 22);
    h3 = (t3 & 4194303) + (t2 >>> 22);
    h4 = (t4 & 4194303) + (t3 >>> 22);
    h5 = (t5 & 4194303) + (t4 >>> 22);
  }
  st[0] = h0;
  st[1] = h1;
  st[2] = h2;
  st[3] = h3;
  st[4] = h4;
  st[5] = h5;
}
function _polyStep1(st, w0, w1, w2, w3, hibit = 262144) {
  const r0 = st[6];
  const r1 = st[7];
  const r2 = st[8];
  const r3 = st[9];
  const r4 = st[10];
  const r5 = st[11];
  const s1 = 20 * r1;
  const s2 = 20 * r2;
  const s3 = 20 * r3;
  const s4 = 20 * r4;
  const s5 = 20 * r5;
  const h0 = st[0] + (w0 & 4194303);
  const h1 = st[1] + ((w0 >>> 22 | w1 << 10) & 4194303);
  const h2 = st[2] + ((w1 >>> 12 | w2 << 20) & 4194303);
  const h3 = st[3] + (w2 >>> 2 & 4194303);
  const h4 = st[4] + ((w2 >>> 24 | w3 << 8) & 4194303);
  const h5 = st[5] + (w3 >>> 14 | hibit);
  const d0 = h0 * r0 + h1 * s5 + h2 * s4 + h3 * s3 + h4 * s2 + h5 * s1;
  const d1 = h0 * r1 + h1 * r0 + h2 * s5 + h3 * s4 + h4 * s3 + h5 * s2;
  const d2 = h0 * r2 + h1 * r1 + h2 * r0 + h3 * s5 + h4 * s4 + h5 * s3;
  const d3 = h0 * r3 + h1 * r2 + h2 * r1 + h3 * r0 + h4 * s5 + h5 * s4;
  const d4 = h0 * r4 + h1 * r3 + h2 * r2 + h3 * r1 + h4 * r0 + h5 * s5;
  const d5 = h0 * r5 + h1 * r4 + h2 * r3 + h3 * r2 + h4 * r1 + h5 * r0;
  const c0 = d0 * INV_22 | 0;
  const c1 = d1 * INV_22 | 0;
  const c2 = d2 * INV_22 | 0;
  const c3 = d3 * INV_22 | 0;
  const c4 = d4 * INV_22 | 0;
  const c5 = d5 * INV_22 | 0;
  const t0 = (d0 & 4194303) + c5 * 20;
  const t1 = (d1 & 4194303) + c0;
  const t2 = (d2 & 4194303) + c1;
  const t3 = (d3 & 4194303) + c2;
  const t4 = (d4 & 4194303) + c3;
  const t5 = (d5 & 4194303) + c4;
  st[0] = (t0 & 4194303) + (t5 >>> 22) * 20;
  st[1] = (t1 & 4194303) + (t0 >>> 22);
  st[2] = (t2 & 4194303) + (t1 >>> 22);
  st[3] = (t3 & 4194303) + (t2 >>> 22);
  st[4] = (t4 & 4194303) + (t3 >>> 22);
  st[5] = (t5 & 4194303) + (t4 >>> 22);
}
function _polyInitKey(st, k0, k1, k2, k3, wantR2) {
  k0 &= 268435455;
  k1 &= 268435452;
  k2 &= 268435452;
  k3 &= 268435452;
  st.fill(0, 0, 6);
  st[6] = k0 & 4194303;
  st[7] = (k0 >>> 22 | k1 << 10) & 4194303;
  st[8] = (k1 >>> 12 | k2 << 20) & 4194303;
  st[9] = k2 >>> 2 & 4194303;
  st[10] = (k2 >>> 24 | k3 << 8) & 4194303;
  st[11] = k3 >>> 14;
  if (wantR2)
    _polyInitR2(st);
}
function _polyFinalize(st, pad, out, off) {
  polyCarryFold(st, 0);
  let h0 = st[0];
  let h1 = st[1];
  let h2 = st[2];
  let h3 = st[3];
  let h4 = st[4];
  let h5 = st[5];
  let g0 = h0 + 5;
  let c = g0 >>> 22;
  g0 &= 4194303;
  let g1 = h1 + c;
  c = g1 >>> 22;
  g1 &= 4194303;
  let g2 = h2 + c;
  c = g2 >>> 22;
  g2 &= 4194303;
  let g3 = h3 + c;
  c = g3 >>> 22;
  g3 &= 4194303;
  let g4 = h4 + c;
  c = g4 >>> 22;
  g4 &= 4194303;
  let g5 = h5 + c;
  c = g5 >>> 20;
  g5 &= 1048575;
  const mask = -c;
  const nmask = ~mask;
  h0 = h0 & nmask | g0 & mask;
  h1 = h1 & nmask | g1 & mask;
  h2 = h2 & nmask | g2 & mask;
  h3 = h3 & nmask | g3 & mask;
  h4 = h4 & nmask | g4 & mask;
  h5 = h5 & nmask | g5 & mask;
  let f = 0;
  for (let i2 = 0; i2 < 4; i2++) {
    const oi = i2 === 0 ? (h0 | h1 << 22) >>> 0 : i2 === 1 ? (h1 >>> 10 | h2 << 12) >>> 0 : i2 === 2 ? (h2 >>> 20 | h3 << 2 | h4 << 24) >>> 0 : (h4 >>> 8 | h5 << 14) >>> 0;
    f = oi + pad[i2] + Math.floor(f * INV_32);
    const w = f | 0;
    out[off + i2 * 4] = w;
    out[off + i2 * 4 + 1] = w >>> 8;
    out[off + i2 * 4 + 2] = w >>> 16;
    out[off + i2 * 4 + 3] = w >>> 24;
  }
}

// ../../node_modules/@noble/ciphers/chacha.js
function chachaCore(s, k, n, out, cnt, rounds = 20) {
  let y00 = s[0], y01 = s[1], y02 = s[2], y03 = s[3], y04 = k[0], y05 = k[1], y06 = k[2], y07 = k[3], y08 = k[4], y09 = k[5], y10 = k[6], y11 = k[7], y12 = cnt, y13 = n[0], y14 = n[1], y15 = n[2];
  let x00 = y00, x01 = y01, x02 = y02, x03 = y03, x04 = y04, x05 = y05, x06 = y06, x07 = y07, x08 = y08, x09 = y09, x10 = y10, x11 = y11, x12 = y12, x13 = y13, x14 = y14, x15 = y15;
  for (let r = 0; r < rounds; r += 2) {
    x00 = x00 + x04 | 0;
    x12 = rotl(x12 ^ x00, 16);
    x08 = x08 + x12 | 0;
    x04 = rotl(x04 ^ x08, 12);
    x00 = x00 + x04 | 0;
    x12 = rotl(x12 ^ x00, 8);
    x08 = x08 + x12 | 0;
    x04 = rotl(x04 ^ x08, 7);
    x01 = x01 + x05 | 0;
    x13 = rotl(x13 ^ x01, 16);
    x09 = x09 + x13 | 0;
    x05 = rotl(x05 ^ x09, 12);
    x01 = x01 + x05 | 0;
    x13 = rotl(x13 ^ x01, 8);
    x09 = x09 + x13 | 0;
    x05 = rotl(x05 ^ x09, 7);
    x02 = x02 + x06 | 0;
    x14 = rotl(x14 ^ x02, 16);
    x10 = x10 + x14 | 0;
    x06 = rotl(x06 ^ x10, 12);
    x02 = x02 + x06 | 0;
    x14 = rotl(x14 ^ x02, 8);
    x10 = x10 + x14 | 0;
    x06 = rotl(x06 ^ x10, 7);
    x03 = x03 + x07 | 0;
    x15 = rotl(x15 ^ x03, 16);
    x11 = x11 + x15 | 0;
    x07 = rotl(x07 ^ x11, 12);
    x03 = x03 + x07 | 0;
    x15 = rotl(x15 ^ x03, 8);
    x11 = x11 + x15 | 0;
    x07 = rotl(x07 ^ x11, 7);
    x00 = x00 + x05 | 0;
    x15 = rotl(x15 ^ x00, 16);
    x10 = x10 + x15 | 0;
    x05 = rotl(x05 ^ x10, 12);
    x00 = x00 + x05 | 0;
    x15 = rotl(x15 ^ x00, 8);
    x10 = x10 + x15 | 0;
    x05 = rotl(x05 ^ x10, 7);
    x01 = x01 + x06 | 0;
    x12 = rotl(x12 ^ x01, 16);
    x11 = x11 + x12 | 0;
    x06 = rotl(x06 ^ x11, 12);
    x01 = x01 + x06 | 0;
    x12 = rotl(x12 ^ x01, 8);
    x11 = x11 + x12 | 0;
    x06 = rotl(x06 ^ x11, 7);
    x02 = x02 + x07 | 0;
    x13 = rotl(x13 ^ x02, 16);
    x08 = x08 + x13 | 0;
    x07 = rotl(x07 ^ x08, 12);
    x02 = x02 + x07 | 0;
    x13 = rotl(x13 ^ x02, 8);
    x08 = x08 + x13 | 0;
    x07 = rotl(x07 ^ x08, 7);
    x03 = x03 + x04 | 0;
    x14 = rotl(x14 ^ x03, 16);
    x09 = x09 + x14 | 0;
    x04 = rotl(x04 ^ x09, 12);
    x03 = x03 + x04 | 0;
    x14 = rotl(x14 ^ x03, 8);
    x09 = x09 + x14 | 0;
    x04 = rotl(x04 ^ x09, 7);
  }
  let oi = 0;
  out[oi++] = y00 + x00 | 0;
  out[oi++] = y01 + x01 | 0;
  out[oi++] = y02 + x02 | 0;
  out[oi++] = y03 + x03 | 0;
  out[oi++] = y04 + x04 | 0;
  out[oi++] = y05 + x05 | 0;
  out[oi++] = y06 + x06 | 0;
  out[oi++] = y07 + x07 | 0;
  out[oi++] = y08 + x08 | 0;
  out[oi++] = y09 + x09 | 0;
  out[oi++] = y10 + x10 | 0;
  out[oi++] = y11 + x11 | 0;
  out[oi++] = y12 + x12 | 0;
  out[oi++] = y13 + x13 | 0;
  out[oi++] = y14 + x14 | 0;
  out[oi++] = y15 + x15 | 0;
}
var SIGMA32 = /* @__PURE__ */ Uint32Array.of(1634760805, 857760878, 2036477234, 1797285236);
var AEAD_K = /* @__PURE__ */ new Uint32Array(8);
var AEAD_N = /* @__PURE__ */ new Uint32Array(3);
var AEAD_I = /* @__PURE__ */ new Uint32Array(4);
var AEAD_I1 = /* @__PURE__ */ (() => AEAD_I.subarray(1))();
var BLK_U8 = /* @__PURE__ */ new Uint8Array(64);
var BLK_U32 = /* @__PURE__ */ (() => new Uint32Array(BLK_U8.buffer))();
var CHUNK_U8 = /* @__PURE__ */ new Uint8Array(4096);
var CHUNK_I32 = /* @__PURE__ */ (() => new Int32Array(CHUNK_U8.buffer))();
var POLY_ST = /* @__PURE__ */ new Float64Array(18);
var POLY_PAD = /* @__PURE__ */ new Uint32Array(4);
var TAG_BUF = /* @__PURE__ */ new Uint8Array(16);
function i32le(b, i2) {
  return b[i2] | b[i2 + 1] << 8 | b[i2 + 2] << 16 | b[i2 + 3] << 24;
}
var MAX_AEAD_LENGTH = 4294967294 * 64;
function checkAeadLength(len) {
  if (len > MAX_AEAD_LENGTH)
    throw new Error("arx: counter overflow");
}
function loadAeadKeyNonce(key, nonce2, isX) {
  if (key.length !== 32)
    abytes2(key, 32, "arx key");
  for (let i2 = 0; i2 < 8; i2++)
    AEAD_K[i2] = i32le(key, i2 * 4);
  if (isX) {
    if (nonce2.length !== 24)
      throw new Error("arx: extended nonce must be 24 bytes");
    for (let i2 = 0; i2 < 4; i2++)
      AEAD_I[i2] = i32le(nonce2, i2 * 4);
    chachaCore(SIGMA32, AEAD_K, AEAD_I1, BLK_U32, AEAD_I[0]);
    AEAD_K[0] = BLK_U32[0] - SIGMA32[0] | 0;
    AEAD_K[1] = BLK_U32[1] - SIGMA32[1] | 0;
    AEAD_K[2] = BLK_U32[2] - SIGMA32[2] | 0;
    AEAD_K[3] = BLK_U32[3] - SIGMA32[3] | 0;
    AEAD_K[4] = BLK_U32[12] - AEAD_I[0] | 0;
    AEAD_K[5] = BLK_U32[13] - AEAD_I[1] | 0;
    AEAD_K[6] = BLK_U32[14] - AEAD_I[2] | 0;
    AEAD_K[7] = BLK_U32[15] - AEAD_I[3] | 0;
    AEAD_N[0] = 0;
    AEAD_N[1] = i32le(nonce2, 16);
    AEAD_N[2] = i32le(nonce2, 20);
  } else {
    if (nonce2.length !== 12)
      throw new Error("arx: nonce must be 12 or 16 bytes");
    AEAD_N[0] = i32le(nonce2, 0);
    AEAD_N[1] = i32le(nonce2, 4);
    AEAD_N[2] = i32le(nonce2, 8);
  }
}
function xorAeadPayload(src, dst) {
  const len = src.length;
  const fullBytes = len - len % 64;
  let cnt = 1;
  if (fullBytes > 0) {
    if (isLE && ((src.byteOffset | dst.byteOffset) & 3) === 0) {
      const d32 = u32(src);
      const o32 = u32(dst);
      const fullWords = fullBytes / 4;
      for (let p = 0; p < fullWords; p += 16, cnt++) {
        chachaCore(SIGMA32, AEAD_K, AEAD_N, BLK_U32, cnt);
        for (let j = 0; j < 16; j++)
          o32[p + j] = d32[p + j] ^ BLK_U32[j];
      }
    } else {
      for (let pos = 0; pos < fullBytes; pos += 64, cnt++) {
        chachaCore(SIGMA32, AEAD_K, AEAD_N, BLK_U32, cnt);
        if (!isLE)
          swap32IfBE(BLK_U32);
        for (let j = 0; j < 64; j++)
          dst[pos + j] = src[pos + j] ^ BLK_U8[j];
      }
    }
  }
  const rem = len - fullBytes;
  if (rem > 0) {
    chachaCore(SIGMA32, AEAD_K, AEAD_N, BLK_U32, cnt);
    if (!isLE)
      swap32IfBE(BLK_U32);
    for (let j = 0; j < rem; j++)
      dst[fullBytes + j] = src[fullBytes + j] ^ BLK_U8[j];
  }
}
function absorbPadded(buf) {
  const len = buf.length;
  let pos = 0;
  if (len >= 128 && isLE) {
    const full32 = len - len % 32;
    if ((buf.byteOffset & 3) === 0) {
      _polyBlocks2Way(POLY_ST, new Int32Array(buf.buffer, buf.byteOffset, full32 / 4), full32 / 4);
      pos = full32;
    } else {
      for (; pos < full32; ) {
        const take = Math.min(4096, full32 - pos);
        CHUNK_U8.set(buf.subarray(pos, pos + take));
        _polyBlocks2Way(POLY_ST, CHUNK_I32, take >>> 2);
        pos += take;
      }
      CHUNK_I32.fill(0);
    }
  }
  const full16 = len - len % 16;
  for (; pos < full16; pos += 16) {
    _polyStep1(POLY_ST, i32le(buf, pos), i32le(buf, pos + 4), i32le(buf, pos + 8), i32le(buf, pos + 12));
  }
  const rem = len - full16;
  if (rem > 0) {
    BLK_U32.fill(0, 0, 4);
    for (let j = 0; j < rem; j++)
      BLK_U8[j] = buf[full16 + j];
    _polyStep1(POLY_ST, i32le(BLK_U8, 0), i32le(BLK_U8, 4), i32le(BLK_U8, 8), i32le(BLK_U8, 12));
  }
}
function computeTag(ct, aad, tagOut, off, authKey) {
  const aadLen = aad ? aad.length : 0;
  const wantR2 = isLE && (ct.length >= 128 || aadLen >= 128);
  if (authKey) {
    for (let i2 = 0; i2 < 4; i2++)
      POLY_PAD[i2] = i32le(authKey, 16 + i2 * 4) >>> 0;
    _polyInitKey(POLY_ST, i32le(authKey, 0), i32le(authKey, 4), i32le(authKey, 8), i32le(authKey, 12), wantR2);
  } else {
    chachaCore(SIGMA32, AEAD_K, AEAD_N, BLK_U32, 0);
    POLY_PAD[0] = BLK_U32[4];
    POLY_PAD[1] = BLK_U32[5];
    POLY_PAD[2] = BLK_U32[6];
    POLY_PAD[3] = BLK_U32[7];
    _polyInitKey(POLY_ST, BLK_U32[0] | 0, BLK_U32[1] | 0, BLK_U32[2] | 0, BLK_U32[3] | 0, wantR2);
  }
  if (aadLen > 0)
    absorbPadded(aad);
  if (ct.length > 0)
    absorbPadded(ct);
  _polyStep1(POLY_ST, aadLen | 0, Math.floor(aadLen / 4294967296) | 0, ct.length | 0, Math.floor(ct.length / 4294967296) | 0);
  _polyFinalize(POLY_ST, POLY_PAD, tagOut, off);
}
function wipeAead(clearTag) {
  AEAD_K.fill(0);
  AEAD_N.fill(0);
  AEAD_I.fill(0);
  BLK_U32.fill(0);
  POLY_ST.fill(0);
  POLY_PAD.fill(0);
  if (clearTag)
    TAG_BUF.fill(0);
}
function pinAAD(AAD) {
  return AAD === void 0 ? void 0 : abytes2(AAD, void 0, "AAD").subarray(0, AAD.length);
}
function makeAead(isX) {
  return (key, nonce2, AAD, ...extra) => {
    _checkExtraAAD(extra, true);
    return {
      encrypt(plaintext, output) {
        const aad = pinAAD(AAD);
        const plength = plaintext.length;
        checkAeadLength(plength);
        const out = _getPoly1305Output(plength + 16, output, key, nonce2, aad);
        const oPlain = out.subarray(0, plength);
        try {
          loadAeadKeyNonce(key, nonce2, isX);
          let src = plaintext;
          if (output && overlapBytes(plaintext, oPlain) && plaintext.byteOffset < oPlain.byteOffset) {
            oPlain.set(plaintext);
            src = oPlain;
          }
          xorAeadPayload(src, oPlain);
          computeTag(oPlain, aad, out, plength);
          return out;
        } finally {
          wipeAead(false);
        }
      },
      decrypt(ciphertext, output) {
        const aad = pinAAD(AAD);
        const plength = ciphertext.length - 16;
        checkAeadLength(plength);
        const out = _getPoly1305Output(plength, output, key, nonce2);
        const data = ciphertext.subarray(0, plength);
        const passedTag = ciphertext.subarray(plength);
        try {
          loadAeadKeyNonce(key, nonce2, isX);
          computeTag(data, aad, TAG_BUF, 0);
          if (!equalBytes(passedTag, TAG_BUF))
            throw new Error("invalid tag");
          let src = data;
          if (output && overlapBytes(data, out) && data.byteOffset < out.byteOffset) {
            out.set(data);
            src = out;
          }
          xorAeadPayload(src, out);
          return out;
        } finally {
          wipeAead(true);
        }
      }
    };
  };
}
var chacha20poly1305 = /* @__PURE__ */ wrapCipher(
  { blockSize: 64, nonceLength: 12, tagLength: 16, withAAD: true },
  /* @__PURE__ */ makeAead(false)
);

// src/link/cipher.ts
var MAX_PACKET_BYTES = 1200;
var SEALED_KIND = 4;
var COUNTER_OFFSET = 9;
var HEAD_BYTES = 13;
var TAG_BYTES = 16;
var MAX_CONTENT_BYTES = MAX_PACKET_BYTES - HEAD_BYTES - TAG_BYTES;
var Cipher = class {
  #keys;
  #sealed = 0;
  #opened = 0;
  constructor(keys) {
    this.#keys = keys;
  }
  seal(content) {
    this.#sealed += 1;
    const head = new Writer().u8(SEALED_KIND).put(this.#keys.id).u32(this.#sealed).finish();
    const cipher = chacha20poly1305(this.#keys.sealing, nonce(this.#sealed), head);
    return concat([head, cipher.encrypt(content)]);
  }
  /** Undefined for a packet that is not authentic, or not new. */
  open(packet) {
    if (packet[0] !== SEALED_KIND || packet.length < HEAD_BYTES + TAG_BYTES) return void 0;
    const head = packet.subarray(0, HEAD_BYTES);
    const counter = new Reader(head.subarray(COUNTER_OFFSET)).u32();
    if (counter <= this.#opened) return void 0;
    try {
      const cipher = chacha20poly1305(this.#keys.opening, nonce(counter), head);
      const content = cipher.decrypt(packet.subarray(HEAD_BYTES));
      this.#opened = counter;
      return content;
    } catch {
      return void 0;
    }
  }
};
function nonce(counter) {
  return new Writer().u32(counter).u64(0n).finish();
}

// src/link/items.ts
var LANES = ["play", "control"];
var MAX_ACK_RANGES = 6;
var DATA_HEAD_BYTES = 7;
var FIRST_OPTIONAL_TAG = 128;
var TAGS = {
  clock: 1,
  echo: 2,
  probe: 3,
  probeReply: 4,
  goodbye: 5,
  loss: 6,
  ack: 16,
  data: 32,
  frameTag: 128
};
var TOKEN_BYTES = 8;
var FRAME_TAG_BYTES = 8;
var FRAME_TAG_ITEM_BYTES = 4 + FRAME_TAG_BYTES;
function writeItem(writer, item) {
  writer.u8(TAGS[item.kind] + ("lane" in item ? LANES.indexOf(item.lane) : 0));
  switch (item.kind) {
    case "clock":
    case "echo":
      writer.u16(item.time);
      break;
    case "probe":
    case "probeReply":
      writer.put(item.token);
      break;
    case "goodbye":
      break;
    case "loss":
      writer.u8(item.share);
      break;
    case "ack":
      writer.u32(item.offset).u8(item.ranges.length);
      for (const [start2, end] of item.ranges) writer.u32(start2).u32(end);
      break;
    case "frameTag":
      writer.u8(FRAME_TAG_ITEM_BYTES).u32(item.frame).put(item.tag);
      break;
    case "data":
      writer.u32(item.offset).u16(item.bytes.length).put(item.bytes);
  }
}
function readItems(content) {
  const reader = new Reader(content);
  const items = [];
  while (reader.remaining > 0) {
    const tag = reader.u8();
    const item = tag < FIRST_OPTIONAL_TAG ? readItem(tag, reader) : readOptionalItem(tag, reader);
    if (item) items.push(item);
  }
  return items;
}
function readOptionalItem(tag, reader) {
  const body = new Reader(reader.take(reader.u8()));
  if (tag !== TAGS.frameTag || body.remaining < FRAME_TAG_ITEM_BYTES) return void 0;
  return { kind: "frameTag", frame: body.u32(), tag: body.take(FRAME_TAG_BYTES) };
}
function readItem(tag, reader) {
  if (tag === TAGS.clock) return { kind: "clock", time: reader.u16() };
  if (tag === TAGS.echo) return { kind: "echo", time: reader.u16() };
  if (tag === TAGS.probe) return { kind: "probe", token: reader.take(TOKEN_BYTES) };
  if (tag === TAGS.probeReply) return { kind: "probeReply", token: reader.take(TOKEN_BYTES) };
  if (tag === TAGS.goodbye) return { kind: "goodbye" };
  if (tag === TAGS.loss) return { kind: "loss", share: reader.u8() };
  const acked = LANES[tag - TAGS.ack];
  if (acked) {
    const offset = reader.u32();
    const ranges = Array.from({ length: reader.u8() }, () => [reader.u32(), reader.u32()]);
    return { kind: "ack", lane: acked, offset, ranges };
  }
  const lane = LANES[tag - TAGS.data];
  if (lane) return { kind: "data", lane, offset: reader.u32(), bytes: reader.take(reader.u16()) };
  throw new RangeError(`no item has the tag ${tag}`);
}

// src/link/lanes.ts
var WINDOW_BYTES = 65536;
var MAX_MESSAGE_BYTES = 65536;
var MAX_GAPS = 64;
var OutgoingLane = class {
  /** All from the acknowledged offset on. */
  #unacked = NO_BYTES;
  /** Messages that are joined to the rest only when they are needed, to copy less. */
  #appended = new Writer();
  #acked = 0;
  #next = 0;
  #sent = 0;
  #waitingSince = 0;
  /** Bytes that the peer has not acknowledged, whether or not they were sent. */
  get backlog() {
    return this.#unacked.length + this.#appended.length;
  }
  get hasData() {
    return this.#next - this.#acked < Math.min(this.backlog, WINDOW_BYTES);
  }
  push(message) {
    this.#appended.varint(message.length).put(message);
  }
  /** The next bytes to send, if there are any and they have room. */
  take(maxBytes, now) {
    if (!this.hasData || maxBytes <= 0) return void 0;
    if (this.#appended.length > 0) {
      this.#unacked = concat([this.#unacked, this.#appended.finish()]);
      this.#appended = new Writer();
    }
    const offset = this.#next;
    const start2 = offset - this.#acked;
    const bytes = this.#unacked.subarray(start2, Math.min(start2 + maxBytes, WINDOW_BYTES));
    if (start2 === 0) this.#waitingSince = now;
    this.#next += bytes.length;
    this.#sent = Math.max(this.#sent, this.#next);
    return { offset, bytes };
  }
  acknowledge(offset, now) {
    if (offset > this.#sent) throw new RangeError("it acknowledged what was never sent");
    if (offset <= this.#acked) return;
    this.#unacked = this.#unacked.subarray(offset - this.#acked);
    this.#acked = offset;
    this.#next = Math.max(this.#next, offset);
    this.#waitingSince = now;
  }
  /** Goes back to the acknowledged offset. Loss is too rare on a WebSocket to be more selective. */
  repeatIfOverdue(now, timeoutMs) {
    if (now - this.#waitingSince >= timeoutMs) this.#next = this.#acked;
  }
};
var IncomingLane = class {
  /** What has arrived beyond `#offset`, each byte at its offset modulo the window. */
  #ring = new Uint8Array(WINDOW_BYTES);
  #ranges = [];
  #offset = 0;
  /** The start of a message whose end has not arrived. */
  #partial = NO_BYTES;
  #owesAck = false;
  get owesAck() {
    return this.#owesAck;
  }
  takeAck() {
    this.#owesAck = false;
    return { offset: this.#offset, ranges: this.#ranges.slice(0, MAX_ACK_RANGES) };
  }
  /** Gives the messages that this data completes. */
  receive(offset, bytes) {
    this.#owesAck = true;
    const start2 = Math.max(offset, this.#offset);
    const end = Math.min(offset + bytes.length, this.#offset + WINDOW_BYTES);
    if (start2 >= end || start2 > this.#offset && this.#ranges.length >= MAX_GAPS) return [];
    bytes.subarray(start2 - offset, end - offset).forEach((byte, index) => {
      this.#ring[(start2 + index) % WINDOW_BYTES] = byte;
    });
    this.#ranges = merge(this.#ranges, [start2, end]);
    return start2 === this.#offset ? this.#split(this.#takeFirstRange()) : [];
  }
  #takeFirstRange() {
    const [start2, end] = this.#ranges.shift() ?? [this.#offset, this.#offset];
    this.#offset = end;
    const from = start2 % WINDOW_BYTES;
    const head = this.#ring.subarray(from, from + end - start2);
    return concat([this.#partial, head, this.#ring.subarray(0, end - start2 - head.length)]);
  }
  #split(stream) {
    const messages = [];
    let rest = stream;
    while (rest.length >= MAX_VARINT_BYTES || rest.some((byte) => byte < 128)) {
      const reader = new Reader(rest);
      const length = reader.varint();
      if (length > MAX_MESSAGE_BYTES) throw new RangeError(`a message claims ${length} bytes`);
      if (length > reader.remaining) break;
      messages.push(reader.take(length));
      rest = rest.subarray(reader.offset);
    }
    this.#partial = rest;
    return messages;
  }
};
function merge(ranges, [start2, end]) {
  const touched = ranges.filter((range) => range[1] >= start2 && range[0] <= end);
  return [
    ...ranges.filter((range) => range[1] < start2),
    [Math.min(start2, touched[0]?.[0] ?? start2), Math.max(end, touched.at(-1)?.[1] ?? end)],
    ...ranges.filter((range) => range[0] > end)
  ];
}

// src/link/connection.ts
var KEEP_ALIVE_MS = 200;
var PACKET_SPACING_MS = 2;
var MAX_BURST = 64;
var ACK_TIMEOUT_MS = 200;
var ASSUMED_ROUND_TRIP_MS = 200;
var ROUND_TRIP_GAIN = 1 / 8;
var MAX_ROUND_TRIP_MS = 32768;
var Connection = class {
  #cipher;
  #outgoing = { play: new OutgoingLane(), control: new OutgoingLane() };
  #incoming = { play: new IncomingLane(), control: new IncomingLane() };
  #roundTripMs;
  #peerClock;
  #probe;
  #sentAt = -Infinity;
  /** When the packets so far would have left, had they been evenly spaced. */
  #pacedUntil = -Infinity;
  constructor(keys) {
    this.#cipher = new Cipher(keys);
  }
  get roundTripMs() {
    return this.#roundTripMs;
  }
  /** Bytes of messages that the peer has not acknowledged. */
  get backlog() {
    return this.#outgoing.play.backlog + this.#outgoing.control.backlog;
  }
  send(lane, message) {
    this.#outgoing[lane].push(message);
  }
  /** Undefined if the packet is not authentic. One that breaks the protocol throws. */
  receive(packet, now) {
    const content = this.#cipher.open(packet);
    if (!content) return void 0;
    const delivery = { play: [], control: [], frameTags: [], isGoodbye: false };
    for (const item of readItems(content)) this.#take(item, delivery, now);
    return delivery;
  }
  /** The packets to send now. Acks are never put off, since a hidden tab has no timely timer. */
  transmit(now) {
    const timeoutMs = 2 * (this.#roundTripMs ?? ASSUMED_ROUND_TRIP_MS) + ACK_TIMEOUT_MS;
    for (const lane of LANES) this.#outgoing[lane].repeatIfOverdue(now, timeoutMs);
    const packets = [];
    while (this.#hasDataToSend(now) && this.#pacedUntil < now + MAX_BURST * PACKET_SPACING_MS) {
      packets.push(this.#packet(now, []));
    }
    return packets;
  }
  /** The last packet, with any acks that are owed. */
  goodbye(now) {
    return this.#packet(now, [{ kind: "goodbye" }]);
  }
  #take(item, delivery, now) {
    switch (item.kind) {
      case "clock":
        this.#peerClock = { time: item.time, heardAt: now };
        break;
      case "echo":
        this.#measure(Math.floor(now) - item.time & 65535);
        break;
      case "probe":
        this.#probe = item.token;
        break;
      case "goodbye":
        delivery.isGoodbye = true;
        break;
      case "ack":
        this.#outgoing[item.lane].acknowledge(item.offset, now);
        break;
      case "data": {
        const messages = this.#incoming[item.lane].receive(item.offset, item.bytes);
        delivery[item.lane] = delivery[item.lane].concat(messages);
        break;
      }
      case "frameTag":
        delivery.frameTags.push(item);
        break;
      case "probeReply":
      case "loss":
        break;
    }
  }
  #measure(sample) {
    if (sample >= MAX_ROUND_TRIP_MS) return;
    const smoothed = this.#roundTripMs ?? sample;
    this.#roundTripMs = smoothed + (sample - smoothed) * ROUND_TRIP_GAIN;
  }
  #hasDataToSend(now) {
    return now - this.#sentAt >= KEEP_ALIVE_MS || this.#probe !== void 0 || LANES.some((lane) => this.#incoming[lane].owesAck || this.#outgoing[lane].hasData);
  }
  #packet(now, last) {
    const writer = new Writer();
    for (const item of this.#takeSignals(now)) writeItem(writer, item);
    for (const lane of LANES) {
      const room = MAX_CONTENT_BYTES - writer.length - DATA_HEAD_BYTES - last.length;
      const data = this.#outgoing[lane].take(room, now);
      if (data) writeItem(writer, { kind: "data", lane, ...data });
    }
    for (const item of last) writeItem(writer, item);
    this.#sentAt = now;
    this.#pacedUntil = Math.max(this.#pacedUntil, now) + PACKET_SPACING_MS;
    return this.#cipher.seal(writer.finish());
  }
  #takeSignals(now) {
    const items = [{ kind: "clock", time: Math.floor(now) }];
    if (this.#peerClock) {
      const { time, heardAt } = this.#peerClock;
      items.push({ kind: "echo", time: time + Math.floor(now - heardAt) });
    }
    if (this.#probe) items.push({ kind: "probeReply", token: this.#probe });
    this.#peerClock = this.#probe = void 0;
    for (const lane of LANES) {
      const incoming = this.#incoming[lane];
      if (incoming.owesAck) items.push({ kind: "ack", lane, ...incoming.takeAck() });
    }
    return items;
  }
};

// src/link/route.ts
var ASK_EVERY_MS = 500;
var LINGER_MS = 3e3;
var UNKNOWN_TICKET_WAIT_MS = 15e3;
var ARRIVAL_MS = 5e3;
var OUTAGE_STALE_MS = 15e3;
var MAX_OUTAGE_S = 86400;
var MAX_PROOF_BYTES = 32;
var CAUSES = /* @__PURE__ */ new Map([
  ["cut_off", "connection"],
  ["new_server", "newServer"],
  ["free_server", "freeServer"],
  ["other_players", "otherPlayers"]
]);
var RouteFinder = class {
  #route;
  #isAsking = false;
  #askedAt = -Infinity;
  #proof;
  #deadEnd;
  #outage;
  #areCentersSilent = false;
  #hasArrived = false;
  #movedAt = -Infinity;
  #outageEndedAt = -Infinity;
  constructor(server) {
    this.#route = { server, epoch: 0 };
  }
  get server() {
    return this.#route.server;
  }
  /** Takes a route if it is newer, and says whether it was. */
  learn(route, now) {
    if (route.epoch <= this.#route.epoch || !route.server) return false;
    this.#route = route;
    this.#movedAt = now;
    this.#outage = void 0;
    return true;
  }
  /** A server of this epoch has sent its welcome. */
  arrived(epoch) {
    this.#route = { server: this.server, epoch: Math.max(this.#route.epoch, epoch) };
    this.#hasArrived = true;
    this.#movedAt = -Infinity;
    this.#outage = void 0;
  }
  /** A packet from the server outweighs what the centers have said or failed to say. */
  heardServer(now) {
    this.#deadEnd = void 0;
    this.#areCentersSilent = false;
    if (this.#outage && now - this.#outage.reportedAt >= OUTAGE_STALE_MS) this.#outage = void 0;
  }
  /** Keeps the newest proof for the next request. */
  checkIn(proof) {
    if (proof.length > 0 && proof.length <= MAX_PROOF_BYTES) this.#proof = proof;
  }
  /** The request to send now, if any. Each one must get an `answered`. */
  takeRequest(isServerLost, now) {
    const proof = this.#proof;
    const isDue = proof !== void 0 || isServerLost && now - this.#askedAt >= ASK_EVERY_MS;
    if (this.#isAsking || !isDue) return void 0;
    this.#isAsking = true;
    this.#askedAt = now;
    this.#proof = void 0;
    return { proof };
  }
  /** Takes a center's answer, if one came, and says whether it has a newer route. */
  answered(answer, now, isRoomGone) {
    this.#isAsking = false;
    if (answer?.status === 401) {
      const message = "The ticket opens nothing: it was reissued, or its match was deleted.";
      const at = now + (this.#hasArrived && !isRoomGone ? UNKNOWN_TICKET_WAIT_MS : 0);
      const error = new TickwardenError("ticket", message);
      this.#deadEnd = { error, at: Math.min(at, this.#deadEnd?.at ?? at) };
      return false;
    }
    const { state, server, epoch, waiting } = answer?.status === 200 ? parseBody(answer.body) : {};
    this.#areCentersSilent = typeof state !== "string";
    if (this.#areCentersSilent) return false;
    const code = this.#deadEnd?.error.code;
    if (code === "ticket" || code === "suspended" && state !== "suspended")
      this.#deadEnd = void 0;
    if (state === "suspended") {
      this.#deadEnd ??= { error: suspension(), at: now };
    } else if (state !== "loading" && state !== "running") {
      const error = state === "cancelled" ? new TickwardenError("cancelled", "The match was cancelled.") : new TickwardenError("over", "The match is over.");
      this.#deadEnd ??= { error, at: now + LINGER_MS };
    }
    const isNewer = typeof server === "string" && typeof epoch === "number" && this.learn({ server, epoch }, now);
    const outage = parseOutage(waiting, now);
    if (this.#outage && !outage) this.#outageEndedAt = now;
    this.#outage = outage;
    return isNewer;
  }
  /** Why there is no use in dialling any more, if there is none. */
  deadEnd(now) {
    return this.#deadEnd && now >= this.#deadEnd.at ? this.#deadEnd.error : void 0;
  }
  /**
   * When a wait of `limitMs` that began at `since` is over. It lasts as long as the center waits,
   * and begins again when the room comes back, so that there is time to reach it.
   */
  deadline(since, limitMs) {
    const own = Math.max(since, this.#movedAt, this.#outageEndedAt) + limitMs;
    return Math.max(own, this.#outage?.givesUpAt ?? own);
  }
  diagnose(now) {
    if (this.#areCentersSilent) return { cause: "center" };
    if (this.#outage && this.#outage.cause !== "connection") return this.#outage;
    return { cause: now - this.#movedAt < ARRIVAL_MS ? "newServer" : "connection" };
  }
};
function parseOutage(waiting, now) {
  if (typeof waiting !== "object" || waiting === null) return void 0;
  const { cause, gives_up_in_s: seconds } = waiting;
  if (typeof seconds !== "number") return void 0;
  const givesUpAt = now + 1e3 * Math.min(Math.max(seconds, 0), MAX_OUTAGE_S);
  return { cause: CAUSES.get(cause) ?? "newServer", reportedAt: now, givesUpAt };
}
function parseBody(body) {
  try {
    return Object(JSON.parse(fromUtf8(body)));
  } catch {
    return {};
  }
}

// src/link/server-link.ts
var SILENCE_MS = 3e3;
var ASK_AFTER_MS = 1e3;
var DIAL_TIMEOUT_MS = 5e3;
var DIAL_EVERY_MS = 500;
var GREET_EVERY_MS = 100;
var CONNECT_TIMEOUT_MS = 2e4;
var MAX_BACKLOG_BYTES = 4 * 1024 * 1024;
var ServerLink = class {
  /** How long to go on without hearing from a server. */
  timeoutMs = CONNECT_TIMEOUT_MS;
  bytesSent = 0;
  bytesReceived = 0;
  #key;
  #random;
  #finder;
  #outputs = [];
  #state = { kind: "idle" };
  #heardAt;
  #dialledAt = -Infinity;
  #greetedAt = -Infinity;
  /** The server has said that the room is not there, so there is no silence to wait out. */
  #isRoomGone = false;
  constructor(key, server, random, now) {
    this.#key = key;
    this.#random = random;
    this.#finder = new RouteFinder(server);
    this.#heardAt = now;
  }
  /** Each new connection is another object. */
  get connection() {
    return this.#state.kind === "connected" ? this.#state.to : void 0;
  }
  get isEnded() {
    return this.#state.kind === "ended";
  }
  /** When a server was last heard, or else when the link was made. */
  get heardAt() {
    return this.#heardAt;
  }
  /** When the link gives up, unless it hears a server or news from a center first. */
  get givesUpAt() {
    return this.deadline(this.#heardAt, this.timeoutMs);
  }
  /** When a wait of `limitMs` is over, which a failover puts off. */
  deadline(since, limitMs) {
    return this.#finder.deadline(since, limitMs);
  }
  /** Whether the server has been silent for long enough to ask the centers about it. */
  isServerLost(now) {
    return this.#isRoomGone || now - this.#heardAt >= ASK_AFTER_MS;
  }
  diagnose(now) {
    return this.#finder.diagnose(now);
  }
  /** Throws if the server breaks the protocol, or speaks another. */
  handle(input, now) {
    if (input.kind === "packet") return this.#receive(input.packet, now);
    if (input.kind === "route") {
      if (this.#finder.answered(input.answer, now, this.#isRoomGone)) this.#redial(now);
    } else if (input.kind === "closed") {
      this.hangUp(now);
    } else if (this.#state.kind === "dialling") {
      this.#greet({ kind: "greeting", random: this.#random(RANDOM_BYTES) });
    }
    return void 0;
  }
  /** Does what the time calls for. It gives an error once the room is out of reach for good. */
  tick(now) {
    if (this.#state.kind === "ended") return void 0;
    if (this.#isStale(now)) this.hangUp(now);
    if (this.connection) {
      for (const packet of this.connection.transmit(now)) this.#send(packet);
    } else {
      const error = this.#finder.deadEnd(now) ?? this.#timeoutError(now);
      if (error) return error;
      this.#seek(now);
    }
    const request = this.#finder.takeRequest(this.isServerLost(now), now);
    if (request) this.#outputs.push({ kind: "askRoute", ...request });
    return void 0;
  }
  takeOutputs() {
    return this.#outputs.splice(0);
  }
  /** Notes the connected server's epoch, so that an older route is never taken for a newer. */
  arrived(epoch) {
    this.#finder.arrived(epoch);
  }
  /** Takes a server's proof that it is alive to a center. */
  checkIn(proof) {
    this.#finder.checkIn(proof);
  }
  /** Leaves a server that has given the room away, for the route that it gave, if any. */
  moveOn(route, now) {
    if (route && this.#finder.learn(route, now)) {
      this.#redial(now);
    } else {
      this.hangUp(now);
      this.#isRoomGone = true;
    }
  }
  /** Ends the present connection or attempt. Another follows. */
  hangUp(now) {
    if (this.#state.kind === "idle" || this.#state.kind === "ended") return;
    if (this.connection) this.#send(this.connection.goodbye(now));
    this.#outputs.push({ kind: "hangUp" });
    this.#state = { kind: "idle" };
  }
  end(now) {
    this.hangUp(now);
    this.#state = { kind: "ended" };
  }
  #receive(packet, now) {
    const state = this.#state;
    this.bytesReceived += packet.length;
    if (packet.length > MAX_PACKET_BYTES) return void 0;
    if (isUnknownTicket(packet) && state.kind !== "connected") {
      this.moveOn(void 0, now);
    } else if (state.kind === "greeting") {
      const answer = answerChallenge(this.#key, state.random, packet);
      if (answer)
        this.#greet({ kind: "proving", proof: answer.proof, to: new Connection(answer.keys) });
    } else if (state.kind === "proving" || state.kind === "connected") {
      const delivery = state.to.receive(packet, now);
      if (!delivery) return void 0;
      this.#state = { kind: "connected", to: state.to };
      this.#heardAt = now;
      this.#isRoomGone = false;
      this.#finder.heardServer(now);
      return delivery;
    }
    return void 0;
  }
  #greet(state) {
    this.#state = state;
    this.#greetedAt = -Infinity;
  }
  #redial(now) {
    this.hangUp(now);
    this.#dialledAt = -Infinity;
    this.#isRoomGone = false;
  }
  #isStale(now) {
    if (!this.connection) return now - this.#dialledAt >= DIAL_TIMEOUT_MS;
    return now - this.#heardAt >= SILENCE_MS || this.connection.backlog > MAX_BACKLOG_BYTES;
  }
  #timeoutError(now) {
    if (now < this.givesUpAt) return void 0;
    const what = this.#isRoomGone ? "has not known this ticket" : "has not answered";
    const seconds = Math.round((now - this.#heardAt) / 1e3);
    const message = `The battle server at ${this.#finder.server} ${what} for ${seconds} s.`;
    return new TickwardenError("unreachable", message);
  }
  #seek(now) {
    const state = this.#state;
    if (state.kind === "idle" && now - this.#dialledAt >= DIAL_EVERY_MS) {
      this.#state = { kind: "dialling" };
      this.#dialledAt = now;
      this.#outputs.push({ kind: "dial", server: this.#finder.server });
    } else if (now - this.#greetedAt >= GREET_EVERY_MS) {
      this.#greetedAt = now;
      if (state.kind === "greeting") this.#send(hello(this.#key, state.random));
      if (state.kind === "proving") this.#send(state.proof);
    }
  }
  #send(packet) {
    this.bytesSent += packet.length;
    this.#outputs.push({ kind: "send", packet });
  }
};

// src/client/closing.ts
var CLOSING_TIMEOUT_MS = 15e3;
var Closing = class {
  #notice;
  #since;
  /** A notice that repeats or updates the `last` does not start the wait again. */
  constructor(notice, now, last) {
    this.#notice = notice;
    this.#since = last ? last.#since : now;
  }
  /** A client that rejoined just before the end may have a long log to download. */
  noteFrames(now) {
    this.#since = now;
  }
  lacksFrames(play) {
    return play?.hasEnded === false && play.progress.held < this.#notice.lastFrame;
  }
  /** Whether the link has nothing more to bring. */
  isComplete(play) {
    return this.#notice.stored && !this.lacksFrames(play);
  }
  givesUpAt(link, isWelcomed, now) {
    const isLost = !isWelcomed || link.isServerLost(now);
    const since = isLost ? Math.max(this.#since, link.heardAt) : this.#since;
    const isAlone = isLost && link.diagnose(now).cause === "center";
    if (isAlone && !this.#notice.stored) return link.givesUpAt;
    return link.deadline(since, CLOSING_TIMEOUT_MS);
  }
  /** What the session ends with, once it has run all the frames that it has. */
  error(play) {
    const isSuspended = this.#notice.closing?.cause === Closing_Cause.SUSPENDED;
    return isSuspended && !play?.hasEnded ? suspension() : void 0;
  }
};

// src/client/closing-errors.ts
function dismissalError({ reason, detail }) {
  const because = detail ? `: ${detail}` : ".";
  switch (reason) {
    case Dismissed_Reason.SURRENDERED:
      return void 0;
    case Dismissed_Reason.REPLACED:
      return new TickwardenError("replaced", "Another connection has taken this seat.");
    case Dismissed_Reason.OUTDATED:
      return new TickwardenError("outdated", `This client's game is not the match's${because}`);
    case Dismissed_Reason.FORFEITED:
      return new TickwardenError("forfeited", `This seat has forfeited${because}`);
    default:
      return new TickwardenError("protocol", `The server turned this client away${because}`);
  }
}
function closingError({ closing }) {
  switch (closing?.cause) {
    case Closing_Cause.NOT_LOADED: {
      const seats = [...Array(32).keys()].filter((seat) => closing.missingSeats >>> seat & 1);
      const missing = `${seats.length === 1 ? "seat" : "seats"} ${seats.join(", ")}`;
      const message = `The match never started: ${missing} did not load in time.`;
      return new TickwardenError("notLoaded", message);
    }
    case Closing_Cause.CANCELLED:
      return new TickwardenError("cancelled", "The match was cancelled.");
    case Closing_Cause.INTERRUPTED:
      return new TickwardenError("over", "The server could not go on with the match.");
    case Closing_Cause.GAME_FAILED:
      return new TickwardenError("over", "The match's game failed on the server.");
    default:
      return void 0;
  }
}

// src/client/frame-tags.ts
var MAX_EARLY_TAGS = 1024;
var FrameTags = class {
  #newest;
  #epoch = 0;
  /** By frame. */
  #early = /* @__PURE__ */ new Map();
  /** That of the highest frame which the client holds. */
  get newest() {
    return this.#newest;
  }
  /** An earlier connection's early tags are void, since this one may bring other frames. */
  connected(epoch) {
    this.#epoch = epoch;
    this.#early.clear();
  }
  /** Takes a packet's tags, after its frames have brought the log to `held` frames. */
  add(tags, held) {
    for (const [frame, tag] of this.#early) {
      if (frame > held) continue;
      this.#early.delete(frame);
      this.#keep({ frame, tag });
    }
    for (const { frame, tag } of tags) {
      if (frame <= held) this.#keep({ frame, tag });
      else if (this.#early.size < MAX_EARLY_TAGS) this.#early.set(frame, tag);
    }
  }
  cutAfter(frame) {
    if (this.#newest && this.#newest.frame > frame) this.#newest = void 0;
  }
  #keep({ frame, tag }) {
    if (frame >= (this.#newest?.frame ?? 0)) this.#newest = { frame, tag, epoch: this.#epoch };
  }
};

// src/client/catch-up.ts
var TRIAL_MS = 500;
var SLOW_MS = 3e3;
var CatchingUp = class {
  /** Whether this connection has asked for the referee's snapshot. */
  hasAsked = false;
  #firstFrame;
  #trial;
  constructor(frame, target, now) {
    this.#firstFrame = frame;
    this.#trial = { gap: target - frame, since: now };
  }
  progress(frame, target) {
    const fraction = (frame - this.#firstFrame) / Math.max(target - this.#firstFrame, 1);
    return { frame, target, fraction: Math.min(Math.max(fraction, 0), 1) };
  }
  /** Whether the gap would take long to close. Later frames cost more, so only the latest count. */
  isSlow(gap, now) {
    const elapsed = now - this.#trial.since;
    if (elapsed < TRIAL_MS) return false;
    const closed = this.#trial.gap - gap;
    this.#trial = { gap, since: now };
    return gap * elapsed > closed * SLOW_MS;
  }
};

// src/client/jitter.ts
var WINDOW = 400;
var MAX_DRIFT = 0.02;
var BURST_SHARE = 0.25;
var LATE_FRAMES_TO_SHIFT = 3;
var JITTER_GAIN = 1 / 16;
var JitterBuffer = class {
  periodMs;
  #maxBufferMs;
  #delays = [];
  /** When frame 0 would have arrived, with no delay. */
  #origin;
  #arrivedAt = -Infinity;
  #lastDelay = 0;
  #lateFrames = 0;
  #bufferMs = 0;
  #jitterMs = 0;
  constructor(periodMs, maxBufferMs) {
    this.periodMs = periodMs;
    this.#maxBufferMs = maxBufferMs;
  }
  get bufferMs() {
    return this.#bufferMs;
  }
  get jitterMs() {
    return this.#jitterMs;
  }
  /** The frame, with its fraction, that would arrive at `time` with no delay. */
  frameAt(time) {
    return this.#origin === void 0 ? void 0 : (time - this.#origin) / this.periodMs;
  }
  /** Forgets the schedule, for when the server's clock has stood still. */
  restart() {
    this.#origin = void 0;
  }
  arrived(frame, now) {
    const origin = now - frame * this.periodMs;
    const isInBurst = now - this.#arrivedAt < this.periodMs * BURST_SHARE;
    this.#arrivedAt = now;
    this.#origin = Math.min(origin, (this.#origin ?? origin) + this.periodMs * MAX_DRIFT);
    if (isInBurst) return;
    const delay = origin - this.#origin;
    this.#lateFrames = delay > this.#maxBufferMs ? this.#lateFrames + 1 : 0;
    if (this.#lateFrames >= LATE_FRAMES_TO_SHIFT) this.#origin = origin;
    if (this.#lateFrames <= 1) this.#record(Math.min(delay, this.#maxBufferMs));
  }
  #record(delay) {
    this.#jitterMs += (Math.abs(delay - this.#lastDelay) - this.#jitterMs) * JITTER_GAIN;
    this.#lastDelay = delay;
    if (this.#delays.push(delay) > WINDOW) this.#delays.shift();
    this.#bufferMs = this.#delays.toSorted((a, b) => b - a)[1] ?? 0;
  }
};

// src/client/playhead.ts
var MIN_SPEED = 0.8;
var MAX_SPEED = 1.25;
var Playhead = class {
  position = 0;
  /** Moves on by about `elapsed` frames, towards `target` and no further than `limit`. */
  follow(target, elapsed, limit) {
    const slowest = this.position + elapsed * MIN_SPEED;
    const fastest = this.position + elapsed * MAX_SPEED;
    this.position = Math.min(Math.max(target, slowest), fastest, limit);
  }
  /** How far to blend towards `frame`, if that is the last to have run, from `span` frames before. */
  fractionOf(frame, span = 1) {
    return Math.min(Math.max((this.position - frame - 1 + span) / span, 0), 1);
  }
};

// src/client/pacer.ts
var MAX_LAG_MS = 1e3;
var Pacer = class {
  buffer;
  confirmed = new Playhead();
  /** At the frame in which a command given now will land. */
  predicted = new Playhead();
  #catchingUp;
  #movedAt;
  constructor(periodMs, maxBufferMs) {
    this.buffer = new JitterBuffer(periodMs, maxBufferMs);
  }
  get catchingUp() {
    return this.#catchingUp;
  }
  /** Moves the playheads on, and gives the last frame that is due. */
  advance({ run, held, newest }, roundTripMs, now) {
    const { periodMs, bufferMs } = this.buffer;
    const elapsed = (now - (this.#movedAt ?? now)) / periodMs;
    this.#movedAt = now;
    if ((newest - run) * periodMs > MAX_LAG_MS + bufferMs + periodMs) {
      this.#catchingUp ??= new CatchingUp(run, newest, now);
    }
    const target = Math.min(this.buffer.frameAt(now - bufferMs) ?? Infinity, held + 1);
    this.confirmed.follow(target, elapsed, held + 1);
    const least = this.#catchingUp ? target : Math.min(run, held + 1);
    this.confirmed.position = Math.max(this.confirmed.position, least);
    const landing = this.buffer.frameAt(now + roundTripMs + periodMs);
    if (landing !== void 0) this.#lead(Math.min(landing, run + MAX_LEAD + 1), elapsed, run);
    return Math.min(Math.floor(this.confirmed.position), held);
  }
  /** Notes how far the game got with the frames that were due. */
  ran({ run, held, newest }, due) {
    if (run >= due && held >= newest) this.#catchingUp = void 0;
  }
  /** Forgets the schedule, for a new connection. */
  restart(periodMs) {
    this.buffer.periodMs = periodMs;
    this.buffer.restart();
    if (this.#catchingUp) this.#catchingUp.hasAsked = false;
  }
  rewind(frame) {
    for (const playhead of [this.confirmed, this.predicted]) {
      playhead.position = Math.min(playhead.position, frame + 1);
    }
  }
  #lead(target, elapsed, run) {
    this.predicted.follow(target, elapsed, run + MAX_LEAD + 1);
    const isFarOff = Math.abs(target - this.predicted.position) * this.buffer.periodMs > MAX_LAG_MS;
    const isOvertaken = this.predicted.position < this.confirmed.position + 1;
    if (isFarOff || isOvertaken || this.#catchingUp) this.predicted.position = target;
  }
};

// src/client/play.ts
var DEFAULT_MAX_BUFFER_MS = 300;
var Play = class {
  pacer;
  context;
  name;
  camera;
  /** The newest frame that a notice has named. */
  announced = 0;
  #prediction;
  constructor(game, setup, context) {
    const { picture, maxBufferMs } = context.options;
    this.context = context;
    this.name = game.game;
    this.camera = new Camera(() => picture(game.simulation));
    this.#prediction = game.prediction && new Prediction(game.prediction, picture);
    this.pacer = new Pacer(1e3 / setup.frameRate, maxBufferMs ?? DEFAULT_MAX_BUFFER_MS);
  }
  get progress() {
    return { run: this.frame, held: this.held, newest: Math.max(this.held, this.announced) };
  }
  get catchUp() {
    if (this.hasEnded || !this.hasState) return void 0;
    return this.pacer.catchingUp?.progress(this.frame, this.progress.newest);
  }
  get predictionFault() {
    return this.#prediction?.fault;
  }
  /** The frame in which a command given now is expected. */
  get landingFrame() {
    const expected = Math.max(Math.floor(this.pacer.predicted.position), this.held + 1);
    return Math.min(expected, this.frame + MAX_LEAD);
  }
  /** Aims the held input at the predicted frame, or without one at the first that it can get into. */
  sendInput() {
    const [{ outbox, clock }, { held }] = [this.context, this];
    const isPredicting = this.#prediction !== void 0 && this.predictionFault === void 0;
    outbox.addInput(clock(), held, Math.max(isPredicting ? this.landingFrame : 0, held + 1));
  }
  predictedView() {
    const [{ run, held, newest }, known] = [this.progress, this.known()];
    if (!known || held === 0 || run > held || newest - run >= MAX_LEAD || this.hasEnded) {
      return this.view();
    }
    const { seat, outbox } = this.context;
    const goal = this.landingFrame;
    const fraction = this.pacer.predicted.fractionOf(goal);
    const input = { ...known, seat, pending: outbox.pending };
    return this.#prediction?.view(input, goal, fraction) ?? this.view();
  }
  announce(frame) {
    this.announced = frame;
  }
};

// src/client/reporter.ts
var MAX_KEPT_HASHES = 4096;
var MAX_RESENT_HASHES = 256;
var MAX_BACKLOG_BYTES2 = 64 * 1024;
var RAN_EVERY_MS = 500;
function report(connection, kind, number = 0) {
  connection.send("control", toBinary(ReportSchema, create(ReportSchema, { kind, number })));
}
var Reporter = class {
  #hashes = [];
  #hashEvery = 1;
  /** The server has the hashes up to here, or they are on their way on this connection. */
  #sentThrough = 0;
  #reportedAt = -Infinity;
  #hasClaimed = false;
  welcomed({ hashEvery, hashedThrough }) {
    this.#hashEvery = hashEvery;
    this.#sentThrough = hashedThrough;
    this.#hasClaimed = false;
  }
  /** Takes the hash of the frame that the game has just run, if the server wants it. */
  stepped({ frame, simulation }) {
    const hashedThrough = Math.max(this.#sentThrough, this.#hashes.at(-1)?.frame ?? 0);
    if (frame <= hashedThrough || frame % this.#hashEvery !== 0) return;
    const count = this.#hashes.push({ frame, hash: simulation.hash() });
    if (count > MAX_KEPT_HASHES) this.#hashes.shift();
  }
  /** Takes back what it knows of later frames, and any claim. */
  forgetAfter(frame) {
    this.#hashes = this.#hashes.filter((hashed) => hashed.frame <= frame);
    this.#hasClaimed = false;
  }
  /** The old server took its last hashes with it, so the newest that it was sent are kept. */
  moved(frame) {
    this.forgetAfter(frame);
    this.#hashes.splice(0, Math.max(this.#firstUnsent - MAX_RESENT_HASHES, 0));
  }
  send(connection, game, now) {
    if (connection.backlog > MAX_BACKLOG_BYTES2) return;
    for (const value of this.#hashes.slice(this.#firstUnsent)) {
      report(connection, { case: "hash", value });
      this.#sentThrough = value.frame;
      this.#reportedAt = now;
    }
    const { frame, outcome } = game;
    if (outcome && !this.#hasClaimed) {
      const claimed = { places: Uint8Array.from(outcome.places), summary: outcome.summary };
      const value = { frame, hash: game.simulation.hash(), outcome: claimed };
      report(connection, { case: "claim", value });
      this.#hasClaimed = true;
    } else if (!outcome && now - this.#reportedAt >= RAN_EVERY_MS) {
      report(connection, { case: "ran", value: frame });
      this.#reportedAt = now;
    }
  }
  get #firstUnsent() {
    return this.#hashes.findLastIndex(({ frame }) => frame <= this.#sentThrough) + 1;
  }
};

// ../../node_modules/fflate/esm/browser.js
var u8 = Uint8Array;
var u16 = Uint16Array;
var i32 = Int32Array;
var fleb = new u8([
  0,
  0,
  0,
  0,
  0,
  0,
  0,
  0,
  1,
  1,
  1,
  1,
  2,
  2,
  2,
  2,
  3,
  3,
  3,
  3,
  4,
  4,
  4,
  4,
  5,
  5,
  5,
  5,
  0,
  /* unused */
  0,
  0,
  /* impossible */
  0
]);
var fdeb = new u8([
  0,
  0,
  0,
  0,
  1,
  1,
  2,
  2,
  3,
  3,
  4,
  4,
  5,
  5,
  6,
  6,
  7,
  7,
  8,
  8,
  9,
  9,
  10,
  10,
  11,
  11,
  12,
  12,
  13,
  13,
  /* unused */
  0,
  0
]);
var clim = new u8([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);
var freb = function(eb, start2) {
  var b = new u16(31);
  for (var i2 = 0; i2 < 31; ++i2) {
    b[i2] = start2 += 1 << eb[i2 - 1];
  }
  var r = new i32(b[30]);
  for (var i2 = 1; i2 < 30; ++i2) {
    for (var j = b[i2]; j < b[i2 + 1]; ++j) {
      r[j] = j - b[i2] << 5 | i2;
    }
  }
  return { b, r };
};
var _a = freb(fleb, 2);
var fl = _a.b;
var revfl = _a.r;
fl[28] = 258, revfl[258] = 28;
var _b = freb(fdeb, 0);
var fd = _b.b;
var revfd = _b.r;
var rev = new u16(32768);
for (i = 0; i < 32768; ++i) {
  x = (i & 43690) >> 1 | (i & 21845) << 1;
  x = (x & 52428) >> 2 | (x & 13107) << 2;
  x = (x & 61680) >> 4 | (x & 3855) << 4;
  rev[i] = ((x & 65280) >> 8 | (x & 255) << 8) >> 1;
}
var x;
var i;
var hMap = (function(cd, mb, r) {
  var s = cd.length;
  var i2 = 0;
  var l = new u16(mb);
  for (; i2 < s; ++i2) {
    if (cd[i2])
      ++l[cd[i2] - 1];
  }
  var le = new u16(mb);
  for (i2 = 1; i2 < mb; ++i2) {
    le[i2] = le[i2 - 1] + l[i2 - 1] << 1;
  }
  var co;
  if (r) {
    co = new u16(1 << mb);
    var rvb = 15 - mb;
    for (i2 = 0; i2 < s; ++i2) {
      if (cd[i2]) {
        var sv = i2 << 4 | cd[i2];
        var r_1 = mb - cd[i2];
        var v = le[cd[i2] - 1]++ << r_1;
        for (var m = v | (1 << r_1) - 1; v <= m; ++v) {
          co[rev[v] >> rvb] = sv;
        }
      }
    }
  } else {
    co = new u16(s);
    for (i2 = 0; i2 < s; ++i2) {
      if (cd[i2]) {
        co[i2] = rev[le[cd[i2] - 1]++] >> 15 - cd[i2];
      }
    }
  }
  return co;
});
var flt = new u8(288);
for (i = 0; i < 144; ++i)
  flt[i] = 8;
var i;
for (i = 144; i < 256; ++i)
  flt[i] = 9;
var i;
for (i = 256; i < 280; ++i)
  flt[i] = 7;
var i;
for (i = 280; i < 288; ++i)
  flt[i] = 8;
var i;
var fdt = new u8(32);
for (i = 0; i < 32; ++i)
  fdt[i] = 5;
var i;
var flm = /* @__PURE__ */ hMap(flt, 9, 0);
var flrm = /* @__PURE__ */ hMap(flt, 9, 1);
var fdm = /* @__PURE__ */ hMap(fdt, 5, 0);
var fdrm = /* @__PURE__ */ hMap(fdt, 5, 1);
var max = function(a) {
  var m = a[0];
  for (var i2 = 1; i2 < a.length; ++i2) {
    if (a[i2] > m)
      m = a[i2];
  }
  return m;
};
var bits = function(d, p, m) {
  var o = p / 8 | 0;
  return (d[o] | d[o + 1] << 8) >> (p & 7) & m;
};
var bits16 = function(d, p) {
  var o = p / 8 | 0;
  return (d[o] | d[o + 1] << 8 | d[o + 2] << 16) >> (p & 7);
};
var shft = function(p) {
  return (p + 7) / 8 | 0;
};
var slc = function(v, s, e) {
  if (s == null || s < 0)
    s = 0;
  if (e == null || e > v.length)
    e = v.length;
  return new u8(v.subarray(s, e));
};
var ec = [
  "unexpected EOF",
  "invalid block type",
  "invalid length/literal",
  "invalid distance",
  "stream finished",
  "no stream handler",
  ,
  // determined by compression function
  "no callback",
  "invalid UTF-8 data",
  "invalid extra field",
  "date not in range 1980-2099",
  "filename too long",
  "stream finishing",
  "invalid zip data",
  // determined by unknown compression method
  "comment too long"
];
var err = function(ind, msg, nt) {
  var e = new Error(msg || ec[ind]);
  e.code = ind;
  if (Error.captureStackTrace)
    Error.captureStackTrace(e, err);
  if (!nt)
    throw e;
  return e;
};
var inflt = function(dat, st, buf, dict) {
  var sl = dat.length, dl = dict ? dict.length : 0, tbts = sl * 8;
  var noBuf = !buf, fst = st.i;
  var resize = noBuf || fst != 2;
  var final = st.f || 0, pos = st.p || 0, bt = st.b || 0, lm = st.l, dm = st.d, lbt = st.m, dbt = st.n;
  if (!sl || final && !lm)
    return noBuf ? new u8(0) : buf.subarray(0, st.b || 0);
  if (noBuf)
    buf = new u8(sl * 3);
  var cbuf = function(l2) {
    var bl = buf.length;
    if (l2 > bl) {
      var nbuf = new u8(Math.max(bl * 2, l2));
      nbuf.set(buf);
      buf = nbuf;
    }
  };
  do {
    if (!lm) {
      final = bits(dat, pos, 1);
      var type = bits(dat, pos + 1, 3);
      pos += 3;
      if (!type) {
        var s = shft(pos) + 4, l = dat[s - 4] | dat[s - 3] << 8, t = s + l;
        if (t > sl) {
          if (fst)
            err(0);
          break;
        }
        if (resize)
          cbuf(bt + l);
        buf.set(dat.subarray(s, Math.min(t, s + buf.length - bt)), bt);
        st.b = bt += l, st.p = pos = t * 8, st.f = final;
        continue;
      } else if (type == 1)
        lm = flrm, dm = fdrm, lbt = 9, dbt = 5;
      else if (type == 2) {
        var hLit = bits(dat, pos, 31) + 257, hcLen = bits(dat, pos + 10, 15) + 4;
        var tl = hLit + bits(dat, pos + 5, 31) + 1;
        pos += 14;
        var ldt = new u8(tl);
        var clt = new u8(19);
        for (var i2 = 0; i2 < hcLen; ++i2) {
          clt[clim[i2]] = bits(dat, pos + i2 * 3, 7);
        }
        pos += hcLen * 3;
        var clb = max(clt), clbmsk = (1 << clb) - 1;
        var clm = hMap(clt, clb, 1);
        for (var i2 = 0; i2 < tl; ) {
          var r = clm[bits(dat, pos, clbmsk)];
          pos += r & 15;
          var s = r >> 4;
          if (s < 16) {
            ldt[i2++] = s;
          } else {
            var c = 0, n = 0;
            if (s == 16)
              n = 3 + bits(dat, pos, 3), pos += 2, c = ldt[i2 - 1];
            else if (s == 17)
              n = 3 + bits(dat, pos, 7), pos += 3;
            else if (s == 18)
              n = 11 + bits(dat, pos, 127), pos += 7;
            while (n--)
              ldt[i2++] = c;
          }
        }
        var lt = ldt.subarray(0, hLit), dt = ldt.subarray(hLit);
        lbt = max(lt);
        dbt = max(dt);
        lm = hMap(lt, lbt, 1);
        dm = hMap(dt, dbt, 1);
      } else
        err(1);
      if (pos > tbts) {
        if (fst)
          err(0);
        break;
      }
    }
    if (resize)
      cbuf(bt + 131072);
    var lms = (1 << lbt) - 1, dms = (1 << dbt) - 1;
    var lpos = pos;
    for (; ; lpos = pos) {
      var c = lm[bits16(dat, pos) & lms], sym = c >> 4;
      pos += c & 15;
      if (pos > tbts) {
        if (fst)
          err(0);
        break;
      }
      if (!c)
        err(2);
      if (sym < 256)
        buf[bt++] = sym;
      else if (sym == 256) {
        lpos = pos, lm = null;
        break;
      } else {
        var add = sym - 254;
        if (sym > 264) {
          var i2 = sym - 257, b = fleb[i2];
          add = bits(dat, pos, (1 << b) - 1) + fl[i2];
          pos += b;
        }
        var d = dm[bits16(dat, pos) & dms], dsym = d >> 4;
        if (!d)
          err(3);
        pos += d & 15;
        var dt = fd[dsym];
        if (dsym > 3) {
          var b = fdeb[dsym];
          dt += bits16(dat, pos) & (1 << b) - 1, pos += b;
        }
        if (pos > tbts) {
          if (fst)
            err(0);
          break;
        }
        if (resize)
          cbuf(bt + 131072);
        var end = bt + add;
        if (bt < dt) {
          var shift = dl - dt, dend = Math.min(dt, end);
          if (shift + bt < 0)
            err(3);
          for (; bt < dend; ++bt)
            buf[bt] = dict[shift + bt];
        }
        for (; bt < end; ++bt)
          buf[bt] = buf[bt - dt];
      }
    }
    st.l = lm, st.p = lpos, st.b = bt, st.f = final;
    if (lm)
      final = 1, st.m = lbt, st.d = dm, st.n = dbt;
  } while (!final && (resize || bt < buf.length));
  return bt != buf.length && noBuf ? slc(buf, 0, bt) : buf.subarray(0, bt);
};
var wbits = function(d, p, v) {
  v <<= p & 7;
  var o = p / 8 | 0;
  d[o] |= v;
  d[o + 1] |= v >> 8;
};
var wbits16 = function(d, p, v) {
  v <<= p & 7;
  var o = p / 8 | 0;
  d[o] |= v;
  d[o + 1] |= v >> 8;
  d[o + 2] |= v >> 16;
};
var hTree = function(d, mb) {
  var t = [];
  for (var i2 = 0; i2 < d.length; ++i2) {
    if (d[i2])
      t.push({ s: i2, f: d[i2] });
  }
  var s = t.length;
  var t2 = t.slice();
  if (s <= 1) {
    var c = s && t[0].s;
    var v = new u8(c + 1);
    v[c] = 1;
    return { t: v, l: 1 };
  }
  t.sort(function(a, b) {
    return a.f - b.f;
  });
  t.push({ s: -1, f: 25001 });
  var l = t[0], r = t[1], i0 = 0, i1 = 1, i22 = 2;
  t[0] = { s: -1, f: l.f + r.f, l, r };
  while (i1 != s - 1) {
    l = t[t[i0].f < t[i22].f ? i0++ : i22++];
    r = t[i0 != i1 && t[i0].f < t[i22].f ? i0++ : i22++];
    t[i1++] = { s: -1, f: l.f + r.f, l, r };
  }
  var maxSym = t2[0].s;
  for (var i2 = 1; i2 < s; ++i2) {
    if (t2[i2].s > maxSym)
      maxSym = t2[i2].s;
  }
  var tr = new u16(maxSym + 1);
  var mbt = ln(t[i1 - 1], tr, 0);
  if (mbt > mb) {
    var i2 = 0, dt = 0;
    var lft = mbt - mb, cst = 1 << lft;
    t2.sort(function(a, b) {
      return tr[b.s] - tr[a.s] || a.f - b.f;
    });
    for (; i2 < s; ++i2) {
      var i2_1 = t2[i2].s;
      if (tr[i2_1] > mb) {
        dt += cst - (1 << mbt - tr[i2_1]);
        tr[i2_1] = mb;
      } else
        break;
    }
    dt >>= lft;
    while (dt > 0) {
      var i2_2 = t2[i2].s;
      if (tr[i2_2] < mb)
        dt -= 1 << mb - tr[i2_2]++ - 1;
      else
        ++i2;
    }
    for (; i2 >= 0 && dt; --i2) {
      var i2_3 = t2[i2].s;
      if (tr[i2_3] == mb) {
        --tr[i2_3];
        ++dt;
      }
    }
    mbt = mb;
  }
  return { t: new u8(tr), l: mbt };
};
var ln = function(n, l, d) {
  return n.s == -1 ? Math.max(ln(n.l, l, d + 1), ln(n.r, l, d + 1)) : l[n.s] = d;
};
var lc = function(c) {
  var s = c.length;
  while (s && !c[--s])
    ;
  var cl = new u16(++s);
  var cli = 0, cln = c[0], cls = 1;
  var w = function(v) {
    cl[cli++] = v;
  };
  for (var i2 = 1; i2 <= s; ++i2) {
    if (c[i2] == cln && i2 != s)
      ++cls;
    else {
      if (!cln && cls > 2) {
        for (; cls > 138; cls -= 138)
          w(32754);
        if (cls > 2) {
          w(cls > 10 ? cls - 11 << 5 | 28690 : cls - 3 << 5 | 12305);
          cls = 0;
        }
      } else if (cls > 3) {
        w(cln), --cls;
        for (; cls > 6; cls -= 6)
          w(8304);
        if (cls > 2)
          w(cls - 3 << 5 | 8208), cls = 0;
      }
      while (cls--)
        w(cln);
      cls = 1;
      cln = c[i2];
    }
  }
  return { c: cl.subarray(0, cli), n: s };
};
var clen = function(cf, cl) {
  var l = 0;
  for (var i2 = 0; i2 < cl.length; ++i2)
    l += cf[i2] * cl[i2];
  return l;
};
var wfblk = function(out, pos, dat) {
  var s = dat.length;
  var o = shft(pos + 2);
  out[o] = s;
  out[o + 1] = s >> 8;
  out[o + 2] = out[o] ^ 255;
  out[o + 3] = out[o + 1] ^ 255;
  for (var i2 = 0; i2 < s; ++i2)
    out[o + i2 + 4] = dat[i2];
  return (o + 4 + s) * 8;
};
var wblk = function(dat, out, final, syms, lf, df, eb, li, bs, bl, p) {
  wbits(out, p++, final);
  ++lf[256];
  var _a2 = hTree(lf, 15), dlt = _a2.t, mlb = _a2.l;
  var _b2 = hTree(df, 15), ddt = _b2.t, mdb = _b2.l;
  var _c = lc(dlt), lclt = _c.c, nlc = _c.n;
  var _d = lc(ddt), lcdt = _d.c, ndc = _d.n;
  var lcfreq = new u16(19);
  for (var i2 = 0; i2 < lclt.length; ++i2)
    ++lcfreq[lclt[i2] & 31];
  for (var i2 = 0; i2 < lcdt.length; ++i2)
    ++lcfreq[lcdt[i2] & 31];
  var _e = hTree(lcfreq, 7), lct = _e.t, mlcb = _e.l;
  var nlcc = 19;
  for (; nlcc > 4 && !lct[clim[nlcc - 1]]; --nlcc)
    ;
  var flen = bl + 5 << 3;
  var ftlen = clen(lf, flt) + clen(df, fdt) + eb;
  var dtlen = clen(lf, dlt) + clen(df, ddt) + eb + 14 + 3 * nlcc + clen(lcfreq, lct) + 2 * lcfreq[16] + 3 * lcfreq[17] + 7 * lcfreq[18];
  if (bs >= 0 && flen <= ftlen && flen <= dtlen)
    return wfblk(out, p, dat.subarray(bs, bs + bl));
  var lm, ll, dm, dl;
  wbits(out, p, 1 + (dtlen < ftlen)), p += 2;
  if (dtlen < ftlen) {
    lm = hMap(dlt, mlb, 0), ll = dlt, dm = hMap(ddt, mdb, 0), dl = ddt;
    var llm = hMap(lct, mlcb, 0);
    wbits(out, p, nlc - 257);
    wbits(out, p + 5, ndc - 1);
    wbits(out, p + 10, nlcc - 4);
    p += 14;
    for (var i2 = 0; i2 < nlcc; ++i2)
      wbits(out, p + 3 * i2, lct[clim[i2]]);
    p += 3 * nlcc;
    var lcts = [lclt, lcdt];
    for (var it = 0; it < 2; ++it) {
      var clct = lcts[it];
      for (var i2 = 0; i2 < clct.length; ++i2) {
        var len = clct[i2] & 31;
        wbits(out, p, llm[len]), p += lct[len];
        if (len > 15)
          wbits(out, p, clct[i2] >> 5 & 127), p += clct[i2] >> 12;
      }
    }
  } else {
    lm = flm, ll = flt, dm = fdm, dl = fdt;
  }
  for (var i2 = 0; i2 < li; ++i2) {
    var sym = syms[i2];
    if (sym > 255) {
      var len = sym >> 18 & 31;
      wbits16(out, p, lm[len + 257]), p += ll[len + 257];
      if (len > 7)
        wbits(out, p, sym >> 23 & 31), p += fleb[len];
      var dst = sym & 31;
      wbits16(out, p, dm[dst]), p += dl[dst];
      if (dst > 3)
        wbits16(out, p, sym >> 5 & 8191), p += fdeb[dst];
    } else {
      wbits16(out, p, lm[sym]), p += ll[sym];
    }
  }
  wbits16(out, p, lm[256]);
  return p + ll[256];
};
var deo = /* @__PURE__ */ new i32([65540, 131080, 131088, 131104, 262176, 1048704, 1048832, 2114560, 2117632]);
var et = /* @__PURE__ */ new u8(0);
var dflt = function(dat, lvl, plvl, pre, post, st) {
  var s = st.z == null ? dat.length : st.z;
  var o = new u8(pre + s + 5 * (1 + Math.ceil(s / 7e3)) + post);
  var w = o.subarray(pre, o.length - post);
  var lst = st.l;
  var pos = (st.r || 0) & 7, wi = st.w || 0;
  if (lvl) {
    if (pos)
      w[0] = st.r >> 3;
    var opt = deo[lvl - 1];
    var n = opt >> 13, c = opt & 8191;
    var msk_1 = (1 << plvl) - 1;
    var prev = st.p || new u16(32768), head = st.h || new u16(msk_1 + 1);
    var bs1_1 = Math.ceil(plvl / 3), bs2_1 = 2 * bs1_1;
    var hsh = function(i3) {
      return (dat[i3] ^ dat[i3 + 1] << bs1_1 ^ dat[i3 + 2] << bs2_1) & msk_1;
    };
    var syms = new i32(25e3);
    var lf = new u16(288), df = new u16(32);
    var lc_1 = 0, eb = 0, i2 = st.i || 0, li = 0, bs = wi;
    for (; i2 + 2 < s; ++i2) {
      var hv = hsh(i2);
      var imod = i2 & 32767, pimod = head[hv];
      prev[imod] = pimod;
      head[hv] = imod;
      if (wi <= i2) {
        var rem = s - i2;
        if ((lc_1 > 7e3 || li > 24576) && (rem > 423 || !lst)) {
          pos = wblk(dat, w, 0, syms, lf, df, eb, li, bs, i2 - bs, pos);
          li = lc_1 = eb = 0, bs = i2;
          for (var j = 0; j < 286; ++j)
            lf[j] = 0;
          for (var j = 0; j < 30; ++j)
            df[j] = 0;
        }
        var l = 2, d = 0, ch_1 = c, dif = imod - pimod & 32767;
        if (rem > 2 && hv == hsh(i2 - dif)) {
          var maxn = Math.min(n, rem) - 1;
          var maxd = Math.min(32767, i2);
          var ml = Math.min(258, rem);
          while (dif <= maxd && --ch_1 && imod != pimod) {
            if (dat[i2 + l] == dat[i2 + l - dif]) {
              var nl = 0;
              for (; nl < ml && dat[i2 + nl] == dat[i2 + nl - dif]; ++nl)
                ;
              if (nl > l) {
                l = nl, d = dif;
                if (nl > maxn)
                  break;
                var mmd = Math.min(dif, nl - 2);
                var md = 0;
                for (var j = 0; j < mmd; ++j) {
                  var ti = i2 - dif + j & 32767;
                  var pti = prev[ti];
                  var cd = ti - pti & 32767;
                  if (cd > md)
                    md = cd, pimod = ti;
                }
              }
            }
            imod = pimod, pimod = prev[imod];
            dif += imod - pimod & 32767;
          }
        }
        if (d) {
          syms[li++] = 268435456 | revfl[l] << 18 | revfd[d];
          var lin = revfl[l] & 31, din = revfd[d] & 31;
          eb += fleb[lin] + fdeb[din];
          ++lf[257 + lin];
          ++df[din];
          wi = i2 + l;
          ++lc_1;
        } else {
          syms[li++] = dat[i2];
          ++lf[dat[i2]];
        }
      }
    }
    for (i2 = Math.max(i2, wi); i2 < s; ++i2) {
      syms[li++] = dat[i2];
      ++lf[dat[i2]];
    }
    pos = wblk(dat, w, lst, syms, lf, df, eb, li, bs, i2 - bs, pos);
    if (!lst) {
      st.r = pos & 7 | w[pos / 8 | 0] << 3;
      pos -= 7;
      st.h = head, st.p = prev, st.i = i2;
    }
  } else {
    var z = Math.max(s, wi + lst);
    for (var i2 = wi; i2 < z; i2 += 65535) {
      var e = i2 + 65535;
      if (e >= s) {
        w[pos / 8 | 0] = lst;
        e = s;
      }
      pos = wfblk(w, pos + 1, dat.subarray(i2, e));
    }
    st.i = s;
  }
  return slc(o, 0, pre + shft(pos) + post);
};
var dopt = function(dat, opt, pre, post, st) {
  if (!st) {
    st = { l: 1 };
    if (opt.dictionary) {
      var dict = opt.dictionary.subarray(-32768);
      var newDat = new u8(dict.length + dat.length);
      newDat.set(dict);
      newDat.set(dat, dict.length);
      dat = newDat;
      st.w = dict.length;
    }
  }
  return dflt(dat, opt.level == null ? 6 : opt.level, opt.mem == null ? st.l ? Math.ceil(Math.max(8, Math.min(13, Math.log(dat.length))) * 1.5) : 20 : 12 + opt.mem, pre, post, st);
};
function deflateSync(data, opts) {
  return dopt(data, opts || {}, 0, 0);
}
var Inflate = /* @__PURE__ */ (function() {
  function Inflate2(opts, cb) {
    if (typeof opts == "function")
      cb = opts, opts = {};
    this.ondata = cb;
    var dict = opts && opts.dictionary && opts.dictionary.subarray(-32768);
    this.s = { i: 0, b: dict ? dict.length : 0 };
    this.o = new u8(32768);
    this.p = new u8(0);
    if (dict)
      this.o.set(dict);
  }
  Inflate2.prototype.e = function(c) {
    if (!this.ondata)
      err(5);
    if (this.d)
      err(4);
    if (!this.p.length)
      this.p = c;
    else if (c.length) {
      var n = new u8(this.p.length + c.length);
      n.set(this.p), n.set(c, this.p.length), this.p = n;
    }
  };
  Inflate2.prototype.c = function(final) {
    this.s.i = +(this.d = final || false);
    var bts = this.s.b;
    var dt = inflt(this.p, this.s, this.o);
    this.ondata(slc(dt, bts, this.s.b), this.d);
    this.o = new u8(dt.buffer, dt.byteOffset);
    if (this.s.b > 262144) {
      var w = this.o.subarray(this.s.b - 32768, this.s.b);
      if (this.o.length > 1048575)
        this.o = new u8(524288);
      this.o.set(w), this.s.b = 32768;
    }
    this.p = slc(this.p, this.s.p / 8 | 0), this.s.p &= 7;
  };
  Inflate2.prototype.push = function(chunk, final) {
    this.e(chunk), this.c(final);
  };
  return Inflate2;
})();
var td = typeof TextDecoder != "undefined" && /* @__PURE__ */ new TextDecoder();
var tds = 0;
try {
  td.decode(et, { stream: true });
  tds = 1;
} catch (e) {
}

// src/client/state-parts.ts
var MAX_PART_BYTES = 16 * 1024;
var MIB = 1024 * 1024;
var MAX_STATE_BYTES = 32 * MIB;
var MAX_DOWNLOAD_BYTES = 8 * MIB;
var MAX_UPLOAD_BYTES = 2 * MIB;
var MAX_PLAIN_UPLOAD_BYTES = MIB;
function toParts({ frame, bytes: state }, isDeflated) {
  if (state.length > MAX_STATE_BYTES) return [];
  const bytes = isDeflated ? deflateSync(state, { level: 2 }) : state;
  if (bytes.length > (isDeflated ? MAX_UPLOAD_BYTES : MAX_PLAIN_UPLOAD_BYTES)) return [];
  const length = Math.max(Math.ceil(bytes.length / MAX_PART_BYTES), 1);
  return Array.from({ length }, (_, index) => {
    const offset = index * MAX_PART_BYTES;
    const part = bytes.subarray(offset, offset + MAX_PART_BYTES);
    return { frame, offset, bytes: part, isLast: index === length - 1, isDeflated };
  });
}
var StateAssembler = class {
  #state = new Writer();
  #received = 0;
  #inflate;
  /** Gives the state with its last part. It throws for a part that is amiss. */
  add({ frame, offset, bytes, isLast, isDeflated }) {
    if (offset === 0) {
      [this.#state, this.#received] = [new Writer(), 0];
      this.#inflate = isDeflated ? new Inflate((inflated) => this.#append(inflated)) : void 0;
    }
    if (offset !== this.#received) throw new RangeError("a part of a snapshot is missing");
    this.#received += bytes.length;
    if (this.#received > MAX_DOWNLOAD_BYTES) throw new RangeError("a snapshot is too large");
    if (this.#inflate) this.#inflate.push(bytes, isLast);
    else this.#append(bytes);
    if (!isLast) return void 0;
    const snapshot = { frame, bytes: this.#state.finish() };
    [this.#state, this.#received] = [new Writer(), 0];
    return snapshot;
  }
  #append(bytes) {
    if (this.#state.length + bytes.length > MAX_STATE_BYTES)
      throw new RangeError("a snapshot is too large");
    this.#state.put(bytes);
  }
};

// src/client/repair.ts
var Repair = class {
  number;
  /** Taken at once, since the remedy wipes the history and a new connection may want it again. */
  #evidence;
  #phase = "waiting";
  /** The frame at which the game stood before the remedy. */
  #returnTo = 0;
  #owesEvidence = false;
  #owesReport = false;
  constructor(order, game) {
    this.number = order.number;
    this.#evidence = game.earliestFrom(order.divergedAt);
  }
  /** Whether the game still has its wrong state. */
  get isWaiting() {
    return this.#phase === "waiting";
  }
  get isDone() {
    return this.#phase === "done";
  }
  /** The order has come, for the first time or on a new connection. */
  ordered({ wantsState }) {
    this.#owesEvidence = wantsState;
    this.#owesReport = true;
  }
  /** What a lost connection asked for is owed only if the next one asks again. */
  disconnected() {
    this.#owesEvidence = this.#owesReport = false;
  }
  remedy(game, snapshot) {
    this.#returnTo = game.frame;
    this.#phase = "running";
    game.replace(snapshot);
  }
  /** Whether the game has just got back to where it was. */
  completes(game) {
    if (this.#phase !== "running" || game.frame < this.#returnTo && !game.outcome) return false;
    this.#phase = "done";
    return true;
  }
  /** Sends what is owed, and says whether that included the word that it is done. */
  send(connection, serverInflates) {
    const parts = this.#owesEvidence && this.#evidence ? toParts(this.#evidence, serverInflates) : [];
    for (const value of parts) report(connection, { case: "state", value });
    this.#owesEvidence = false;
    if (!this.#owesReport || !this.isDone) return false;
    report(connection, { case: "repaired", value: this.number });
    this.#owesReport = false;
    return true;
  }
};

// src/client/lockstep-play.ts
var DEFAULT_HISTORY_BYTES = 16 * 1024 * 1024;
var HISTORY_MS = 1e4;
var LockstepPlay = class extends Play {
  hasState = true;
  #log = new Log();
  #tags = new FrameTags();
  #reporter = new Reporter();
  #game;
  #repair;
  #serverInflates = false;
  /** A frame that is run again does not tell its events again. */
  #toldThrough = 0;
  /** Whether the confirmed game was drawn since frames last ran. If not, it needs no pictures. */
  #isWatched = false;
  constructor(game, setup, context) {
    super(game, setup, context);
    const { historyBytes = DEFAULT_HISTORY_BYTES } = context.options;
    this.#game = new ConfirmedGame(game.simulation, setup, historyBytes);
  }
  get frame() {
    return this.#game.frame;
  }
  get held() {
    return this.#log.length;
  }
  get hash() {
    return toHex(this.#game.simulation.hash());
  }
  get hasEnded() {
    return this.#game.outcome !== void 0;
  }
  get ending() {
    const { frame, outcome } = this.#game;
    return outcome && { frame, outcome, hash: this.hash };
  }
  get isRepairing() {
    return this.#repair?.isDone === false;
  }
  /** What this client can hand to a server that the room has moved to. */
  get taggedLog() {
    const tag = this.#tags.newest;
    return tag && { log: this.#log, tag };
  }
  view() {
    this.#isWatched = true;
    return this.camera.view(this.frame, this.pacer.confirmed.fractionOf(this.frame));
  }
  join(connection, welcome, epoch) {
    this.#tags.connected(epoch);
    this.pacer.restart(welcome.framePeriodUs / 1e3);
    this.#reporter.welcomed(welcome);
    this.#repair?.disconnected();
    this.#serverInflates = welcome.inflates;
    const { startHash, setup } = this.#game;
    const value = { game: this.name, startHash, framesHeld: this.#log.length, followsMoves: true };
    const assets = setup.assets?.length ?? 0;
    report(connection, { case: "loaded", value: { ...value, inflates: true, assets } });
  }
  receive(bytes, now, isPaused) {
    this.context.outbox.logged(this.#log.push(bytes), this.pacer.buffer.periodMs);
    if (!isPaused) this.pacer.buffer.arrived(this.#log.length, now);
  }
  /** Call it for every packet, after adding its frames, which may be those of earlier tags. */
  addFrameTags(tags) {
    this.#tags.add(tags, this.#log.length);
  }
  rewind(frame) {
    const lost = this.#log.cutAfter(frame);
    this.context.outbox.takeBack(lost);
    this.#tags.cutAfter(frame);
    if (this.frame > frame) this.camera.forget();
    this.#game.rewind(frame);
    this.#reporter.moved(frame);
    this.pacer.rewind(frame);
    this.#repair = void 0;
    this.announced = frame;
    this.#toldThrough = Math.min(this.#toldThrough, frame);
    return lost.length;
  }
  takeOrder(order) {
    if (this.#repair?.number !== order.number) {
      this.#repair = new Repair(order, this.#game);
      this.context.events.push({ kind: "diverged", frame: order.divergedAt });
    }
    this.#repair.ordered(order);
    if (!order.hasSnapshot) this.#remedy(void 0);
  }
  takeSnapshot(snapshot) {
    if (this.#repair?.isWaiting) {
      this.#remedy(snapshot);
    } else if (snapshot.frame > this.frame && !this.hasEnded) {
      this.#game.replace(snapshot);
      this.camera.forget();
    }
  }
  run(budgetMs, roundTripMs, isUnattended) {
    const { clock, events, outbox } = this.context;
    const now = clock();
    const paced = this.pacer.advance(this.progress, roundTripMs + outbox.input.marginMs, now);
    const due = isUnattended ? this.#log.length : paced;
    while (this.frame < due && !this.hasEnded) {
      const frame = this.#log.frame(this.frame + 1);
      if (!frame) break;
      if (frame.number === due && this.#isWatched && !isUnattended) this.camera.shoot(this.frame);
      this.#step(frame);
      if (clock() - now >= budgetMs) break;
    }
    this.#isWatched = false;
    this.pacer.ran(this.progress, due);
    if (this.#repair?.completes(this.#game)) events.push({ kind: "repaired", frame: this.frame });
  }
  send(connection, now) {
    if (this.#repair?.send(connection, this.#serverInflates))
      this.#reporter.forgetAfter(this.frame);
    if (this.isRepairing) return;
    this.#reporter.send(connection, this.#game, now);
    const { catchingUp } = this.pacer;
    if (!catchingUp || catchingUp.hasAsked || !this.#game.canSave || this.hasEnded) return;
    if (catchingUp.isSlow(this.progress.newest - this.frame, now)) {
      report(connection, { case: "request", value: Request.SNAPSHOT });
      catchingUp.hasAsked = true;
    }
  }
  known() {
    return { confirmed: this.#game, log: this.#log };
  }
  #remedy(snapshot) {
    if (!this.#repair?.isWaiting) return;
    this.#repair.remedy(this.#game, snapshot);
    this.#reporter.forgetAfter(0);
    this.camera.forget();
  }
  #step(frame) {
    this.#game.step(frame, this.progress.newest - HISTORY_MS / this.pacer.buffer.periodMs);
    this.#reporter.stepped(this.#game);
    if (frame.number <= this.#toldThrough) return;
    this.#toldThrough = frame.number;
    for (const event of frame.entries) {
      if (event.kind !== "command") this.context.events.push({ kind: "log", event });
    }
  }
};

// src/client/requests.ts
var MAX_OPEN_REQUESTS = 32;
var OpenRequests = class {
  #events;
  /** Oldest first. A request is numbered when it is first sent. */
  #open = [];
  /** How many of those the present connection has been given. */
  #sent = 0;
  #nextNumber = 0;
  /** A server that states no first number answers nothing, so nothing is kept for it. */
  #willBeAnswered = false;
  constructor(events) {
    this.#events = events;
  }
  add(kind) {
    if (this.#open.length < MAX_OPEN_REQUESTS) this.#open.push({ kind });
    else this.#events.push({ kind: "declined", reason: "backlog" });
  }
  /** A new connection begins, on which all must be sent again. */
  welcomed(nextRequest) {
    this.#sent = 0;
    this.#willBeAnswered = nextRequest > 0;
    this.#nextNumber = Math.max(this.#nextNumber, nextRequest);
  }
  /** While the client `isRejoining`, the server would decline all but chat, so the rest waits. */
  send(connection, isRejoining) {
    for (const request of this.#open.slice(this.#sent)) {
      if (isRejoining && request.kind.case !== "chat") break;
      report(connection, request.kind, request.number ??= this.#nextNumber++);
      if (this.#willBeAnswered) this.#sent += 1;
      else this.#open.shift();
    }
  }
  answered({ number, declined }) {
    const place = this.#open.findIndex((request) => request.number === number);
    if (place < 0 || place >= this.#sent) return;
    this.#open.splice(place, 1);
    this.#sent -= 1;
    if (declined !== void 0) {
      this.#events.push({ kind: "declined", reason: declineReason(declined) });
    }
  }
  /** The session has ended, so no answer will come. */
  giveUp() {
    this.#open.forEach(() => this.#events.push({ kind: "declined", reason: "unanswered" }));
    this.#open = [];
    this.#sent = 0;
  }
};

// src/client/stay.ts
var Stay = class {
  connection;
  welcome;
  snapshots = new StateAssembler();
  /** The room's first move since the stay before this one, if it has moved. */
  move;
  stage = "welcomed";
  #reportedProgress = 0;
  #hasSurrendered = false;
  constructor(connection, welcome, last) {
    if (welcome.hashEvery === 0 || welcome.framePeriodUs === 0) {
      throw new RangeError("its welcome has no frame period or no hash interval");
    }
    this.connection = connection;
    this.welcome = welcome;
    this.move = last && welcome.moves.find(({ epoch }) => epoch > last.epoch);
  }
  get epoch() {
    return this.welcome.moves.at(-1)?.epoch ?? 0;
  }
  /** Sends nothing once the seat has loaded, or if the room has heard this figure. */
  sendProgress(percent) {
    if (this.stage !== "welcomed" || this.#reportedProgress === percent) return;
    report(this.connection, { case: "progress", value: percent });
    this.#reportedProgress = percent;
  }
  sendCommands(outbox) {
    for (const { number, payload, framesHeld, lastFrame, aimedAt } of outbox.takeDue()) {
      const command = create(CommandSchema, { number, payload, framesHeld, lastFrame, aimedAt });
      this.connection.send("play", toBinary(CommandSchema, command));
    }
  }
  /** Only the first call sends anything. */
  sendSurrender() {
    if (this.#hasSurrendered) return;
    report(this.connection, { case: "request", value: Request.SURRENDER });
    this.#hasSurrendered = true;
  }
};

// src/codec/range.ts
var EVEN = 32768;
var LEAST_RANGE = 2 ** 24;
function evenOdds(count) {
  return new Uint16Array(count).fill(EVEN);
}
var RangeReader = class {
  #bytes;
  #next = 0;
  #code = 0;
  #range = 4294967295;
  constructor(bytes) {
    this.#bytes = bytes;
    while (this.#next < 4) this.#takeByte();
  }
  /** Reads a bit by the odds at `place`, which then learn from it. */
  bit(odds, place) {
    const ofZero = odds[place] ?? EVEN;
    const bit = this.fixedBit(ofZero);
    odds[place] = bit ? ofZero - (ofZero >> 6) : ofZero + (65535 - ofZero >> 6);
    return bit;
  }
  /** Reads a bit whose odds never change. */
  fixedBit(ofZero = EVEN) {
    const split = (this.#range >>> 16) * ofZero;
    const bit = this.#code >= split;
    if (bit) this.#code -= split;
    this.#range = bit ? this.#range - split : split;
    for (; this.#range < LEAST_RANGE; this.#range *= 256) this.#takeByte();
    return bit;
  }
  #takeByte() {
    this.#code = (this.#code << 8 | (this.#bytes[this.#next++] ?? 0)) >>> 0;
  }
};
var Magnitudes = class {
  #isLonger;
  #secondBit;
  constructor(contexts) {
    this.#isLonger = evenOdds(contexts * 32);
    this.#secondBit = evenOdds(contexts * 32);
  }
  read(reader, context) {
    let lowBits = 0;
    while (lowBits < 31 && reader.bit(this.#isLonger, context * 32 + lowBits)) lowBits += 1;
    if (lowBits === 0) return 1;
    let number = 2 + Number(reader.bit(this.#secondBit, context * 32 + lowBits));
    while (--lowBits > 0) number = 2 * number + Number(reader.fixedBit());
    return number;
  }
  /** A number from 0 up. */
  count(reader, context) {
    return this.read(reader, context) - 1;
  }
};

// src/codec/model.ts
var Cell = class {
  value = 0;
  /** Its last change. */
  trend = 0;
  /** A bit for each of the last eight views, the latest lowest: whether it changed. */
  history = 0;
  /** How many low bits of its errors are expected to be zero. */
  shift = 0;
  /** How many the last error that was not zero had. */
  zeros = 0;
  /** The bit length of its last error after the shift, with that error's sign. */
  size = 0;
  /** The last view that has kept it. One that keeps it twice needs a copy. */
  keptIn = 0;
};
var KINDS2 = 5;
var LARGE = 7;
var CONTEXTS = LARGE + 1 + 2 * KINDS2;
var LEAST_SHIFT = 3;
var [HAS_STRETCH, SKIPS_BACK, KEEPS_REST] = [0, 1, 2];
var Model = class {
  rests = new Magnitudes(2);
  changes = evenOdds(2 * 256);
  #counts = new Magnitudes(3);
  #flags = evenOdds(3);
  #isTrend = evenOdds(KINDS2);
  #isFromZero = evenOdds(KINDS2);
  #isExact = evenOdds(CONTEXTS);
  #isAligned = evenOdds(CONTEXTS);
  #isNegative = evenOdds(2 * CONTEXTS);
  #errors = new Magnitudes(CONTEXTS);
  /** The next one, if any. `left` of the last view's numbers follow the last one. */
  stretch(reader, left) {
    if (!reader.bit(this.#flags, HAS_STRETCH)) return void 0;
    const [fresh, distance] = [this.#counts.count(reader, 0), this.#counts.count(reader, 1)];
    const skip = distance !== 0 && reader.bit(this.#flags, SKIPS_BACK) ? -distance : distance;
    const kept = reader.bit(this.#flags, KEEPS_REST) ? left - skip : this.#counts.count(reader, 2);
    return { fresh, skip, kept };
  }
  /** Gives a cell that has changed its new value. */
  change(reader, cell) {
    const kind = kindOf(cell);
    let [value, context, mayBeExact] = [cell.value, LARGE + 1 + kind, false];
    if (cell.trend !== 0 && reader.bit(this.#isTrend, kind)) {
      [value, context, mayBeExact] = [
        value + cell.trend,
        Math.min(Math.abs(cell.size), LARGE),
        true
      ];
    } else if (cell.value !== 0 && reader.bit(this.#isFromZero, kind)) {
      [value, context, mayBeExact] = [0, context + KINDS2, true];
    }
    if (mayBeExact && reader.bit(this.#isExact, context)) cell.size = 0;
    else value += this.#error(reader, cell, context);
    cell.trend = value - cell.value | 0;
    cell.value = value | 0;
  }
  #error(reader, cell, context) {
    const sign2 = reader.bit(this.#isNegative, 2 * context + Number(cell.size < 0)) ? -1 : 1;
    const shift = cell.shift > 0 && reader.bit(this.#isAligned, context) ? cell.shift : 0;
    const sent = this.#errors.read(reader, context);
    const magnitude = sent << shift;
    cell.size = sign2 * (32 - Math.clz32(sent));
    const zeros = magnitude === 0 ? 0 : 31 - Math.clz32(magnitude & -magnitude);
    const both = Math.min(zeros, cell.zeros);
    if (both >= cell.shift + LEAST_SHIFT) cell.shift = both;
    else if (zeros >= LEAST_SHIFT) cell.shift = Math.min(cell.shift, zeros);
    else if (cell.zeros < LEAST_SHIFT) cell.shift = 0;
    cell.zeros = zeros;
    return sign2 * magnitude;
  }
};
function kindOf({ history, value }) {
  if (history === 0) return Number(value !== 0);
  if ((history & 1) === 0) return 2;
  return (history & 2) === 0 ? 3 : 4;
}

// src/codec/decoder.ts
var LONE_BYTE = 2 ** 28;
var BAD_VIEW = "a view is malformed or too large";
var Decoder = class {
  #maxBytes;
  /** Whether each number is four bytes of the view, and not a varint. */
  #hasWords = false;
  #model = new Model();
  #cells = [];
  #views = 0;
  constructor(maxBytes) {
    this.#maxBytes = maxBytes;
  }
  decode(coded) {
    const reader = new RangeReader(coded);
    if (reader.fixedBit()) {
      this.#model = new Model();
      this.#cells = this.#cells.map(({ value }) => Object.assign(new Cell(), { value }));
      if (reader.fixedBit()) [this.#hasWords, this.#cells] = [!this.#hasWords, []];
    }
    this.#lineUp(reader);
    this.#change(reader);
    const view = this.#hasWords ? asWords(this.#cells) : asVarints(this.#cells);
    if (view.length > this.#maxBytes) throw new RangeError(BAD_VIEW);
    return view;
  }
  #lineUp(reader) {
    const [last, cells, keptIn] = [this.#cells, [], ++this.#views];
    for (let at = 0, next; next = this.#model.stretch(reader, last.length - at); ) {
      const { fresh, skip, kept } = next;
      const start2 = at + skip;
      at = start2 + kept;
      const isInside = start2 >= 0 && kept >= 0 && at <= last.length;
      if (!isInside || fresh + kept === 0 || cells.length + fresh + kept > this.#maxBytes + 1) {
        throw new RangeError(BAD_VIEW);
      }
      for (let count = 0; count < fresh; count++) cells.push(new Cell());
      for (const cell of last.slice(start2, at)) {
        cells.push(cell.keptIn === keptIn ? Object.assign(new Cell(), cell) : cell);
        cell.keptIn = keptIn;
      }
    }
    this.#cells = cells;
  }
  #change(reader) {
    const model = this.#model;
    let resting = model.rests.count(reader, 0);
    let [wasShort, hasChanged] = [resting === 0, false];
    for (const cell of this.#cells) {
      const { history } = cell;
      hasChanged = history === 0 ? resting-- === 0 : reader.bit(model.changes, (hasChanged ? 256 : 0) + history);
      if (hasChanged) model.change(reader, cell);
      if (hasChanged && history === 0) {
        resting = model.rests.count(reader, Number(wasShort));
        wasShort = resting === 0;
      }
      cell.history = (history << 1 | Number(hasChanged)) & 255;
    }
  }
};
function asVarints(cells) {
  const bytes = new Uint8Array(4 * cells.length);
  let length = 0;
  for (let { value } of cells) {
    for (; value >= 128 && value < LONE_BYTE; value >>= 7) bytes[length++] = value | 128;
    bytes[length++] = value;
  }
  return bytes.slice(0, length);
}
function asWords([padding, ...words]) {
  const bytes = new DataView(new ArrayBuffer(4 * words.length));
  words.forEach(({ value }, place) => bytes.setInt32(4 * place, value, true));
  return new Uint8Array(
    bytes.buffer,
    0,
    Math.max(bytes.byteLength - ((padding?.value ?? 0) & 3), 0)
  );
}

// src/client/view-buffer.ts
var MAX_VIEW_BYTES = 1024 * 1024;
var MAX_CODED_BYTES = 8 * MAX_VIEW_BYTES;
var MAX_COMMANDS = 32769;
var MAX_PARTS = 65536;
var MAX_WAITING = 256;
var MAX_WAITING_BYTES = 32 * MAX_VIEW_BYTES;
var ViewBuffer = class {
  #decoder = new Decoder(MAX_VIEW_BYTES);
  /** The messages so far of a view that comes in several. */
  #unfinished = noParts();
  #waiting = [];
  #newest;
  /** There is none before the first, or after a move. */
  get newest() {
    return this.#newest;
  }
  /** Each connection's views are coded from a fresh start. */
  connected() {
    [this.#decoder, this.#unfinished] = [new Decoder(MAX_VIEW_BYTES), noParts()];
  }
  clear() {
    [this.#waiting, this.#newest] = [[], void 0];
  }
  /** Takes a message of the play lane. It throws a `RangeError` for a bad one. */
  add(message) {
    const [view, parts] = [fromBinary(ViewSchema, message), this.#unfinished];
    parts.codedBytes += view.coded.length;
    view.commands.forEach((number, at) => parts.commands.push([number, view.framesAgo[at] ?? 0]));
    const isTooLarge = parts.codedBytes > MAX_CODED_BYTES || parts.commands.length > MAX_COMMANDS;
    if (parts.coded.push(view.coded) > MAX_PARTS || isTooLarge) {
      throw new RangeError("a view is too large");
    }
    if (view.hasMore) return void 0;
    this.#unfinished = noParts();
    const { frame, outcome, budgetSpent } = view;
    this.#hold({
      frame,
      bytes: this.#decoder.decode(concat(parts.coded)),
      outcome: outcome && { places: [...outcome.places], summary: outcome.summary }
    });
    const logged = parts.commands.map(([number, ago]) => ({ number, frame: frame - ago }));
    return { logged, budgetSpent };
  }
  /** The views up to the first that is of `frame` or a later one. */
  takeThrough(frame) {
    const last = this.#waiting.findIndex((view) => view.frame >= frame);
    return this.#waiting.splice(0, last < 0 ? Infinity : last + 1);
  }
  #hold(view) {
    if (this.#newest && view.frame <= this.#newest.frame) return;
    this.#newest = view;
    this.#waiting.push(view);
    const bytes = () => this.#waiting.reduce((sum, held) => sum + held.bytes.length, 0);
    while (this.#waiting.length > MAX_WAITING || bytes() > MAX_WAITING_BYTES) this.#waiting.shift();
  }
};
function noParts() {
  return { coded: [], codedBytes: 0, commands: [] };
}

// src/client/streamed-play.ts
var MAX_BLEND_MS = 1e3;
var StreamedPlay = class extends Play {
  #simulation;
  #setup;
  #views = new ViewBuffer();
  #frame = 0;
  /** The frame of the view that the game had before. After a cut it is `#frame`. */
  #previous = 0;
  #outcome;
  #hasState = false;
  /** Whether the next view is due at once, since it does not follow from the game's. */
  #isCut = true;
  /** Whether the game was drawn since the last run. If not, it needs no pictures. */
  #isWatched = false;
  #arrivals = 0;
  #reportedAt = -Infinity;
  constructor(game, setup, context) {
    super(game, setup, context);
    [this.#simulation, this.#setup] = [game.simulation, setup];
    if (setup.assets?.length) start(game.simulation, setup);
  }
  get frame() {
    return this.#frame;
  }
  get held() {
    return this.#views.newest?.frame ?? this.#frame;
  }
  get hasState() {
    return this.#hasState;
  }
  get hash() {
    return this.#hasState ? toHex(this.#simulation.hash()) : void 0;
  }
  get hasEnded() {
    return this.#outcome !== void 0;
  }
  get ending() {
    return this.#outcome && { frame: this.#frame, outcome: this.#outcome, hash: this.hash ?? "" };
  }
  view() {
    if (!this.#hasState) return void 0;
    this.#isWatched = true;
    const fraction = this.pacer.confirmed.fractionOf(this.#frame, this.#span);
    return this.camera.view(this.#frame, fraction, this.#span);
  }
  join(connection, welcome) {
    this.#views.connected();
    this.pacer.restart(welcome.framePeriodUs / 1e3);
    const [assets, awaitsCommand] = [this.#setup.assets?.length, this.context.outbox.firstAwaited];
    const value = { game: this.name, followsMoves: true, assets, awaitsCommand };
    report(connection, { case: "loaded", value });
  }
  receive(message, now, isPaused) {
    const receipt = this.#views.add(message);
    if (!receipt) return;
    this.#arrivals += 1;
    this.context.outbox.confirmed(receipt, this.pacer.buffer.periodMs);
    if (!isPaused) this.pacer.buffer.arrived(this.held, now);
  }
  /** The game keeps its state until the new server's first view replaces that. */
  rewind(frame) {
    const lost = Math.max(this.held - frame, 0);
    if (this.#frame > frame) [this.#frame, this.#outcome] = [frame, void 0];
    [this.#previous, this.#isCut, this.announced] = [this.#frame, true, frame];
    this.context.outbox.takeBackUnlogged();
    this.#views.clear();
    this.pacer.rewind(frame);
    return lost;
  }
  run(_budgetMs, roundTripMs, isUnattended) {
    const { clock, outbox } = this.context;
    if (this.#isCut) this.#showThrough(0);
    const progress = { ...this.progress, run: this.#frame + 1 - this.#span };
    const paced = this.pacer.advance(progress, roundTripMs + outbox.input.marginMs, clock());
    const due = isUnattended ? this.held : paced;
    if (due > this.#frame) this.#showThrough(due);
    this.#isWatched = false;
    this.pacer.ran(this.progress, due);
  }
  send(connection, now) {
    if (this.hasEnded || now - this.#reportedAt < RAN_EVERY_MS) return;
    report(connection, { case: "ran", value: this.#frame });
    this.#reportedAt = now;
  }
  known() {
    const view = this.#views.newest;
    if (!view || this.#isCut) return void 0;
    const { frame } = view;
    const confirmed = { frame, jumps: this.#arrivals, setup: this.#setup, save: () => view };
    return { confirmed, log: { length: frame, frame: () => void 0 } };
  }
  /** How many frames the present view is blended in over. */
  get #span() {
    return Math.max(this.#frame - this.#previous, 1);
  }
  /** Only the last two views are worth loading. */
  #showThrough(frame) {
    if (this.hasEnded) return;
    for (const view of this.#views.takeThrough(frame).slice(-2)) this.#show(view);
  }
  #show({ frame, bytes, outcome }) {
    const gap = frame - this.#frame;
    const isCut = this.#isCut || gap > 1 && gap * this.pacer.buffer.periodMs > MAX_BLEND_MS;
    if (isCut) this.camera.forget();
    else if (this.#isWatched) this.camera.shoot(this.#frame);
    try {
      this.#simulation.load(bytes);
    } catch (cause) {
      throw asError(cause, "game", "The game cannot load the server's view");
    }
    [this.#previous, this.#frame, this.#outcome] = [isCut ? frame : this.#frame, frame, outcome];
    [this.#hasState, this.#isCut] = [true, false];
  }
};

// src/client/tail.ts
var PART_BYTES2 = 16 * 1024;
var MAX_BACKLOG_BYTES3 = 64 * 1024;
var TailUpload = class {
  connection;
  #reports;
  constructor(connection, afterFrame, held) {
    this.connection = connection;
    this.#reports = tailReports(afterFrame, held);
  }
  /** Sends as much as the server's acknowledgements leave room for. */
  send() {
    while (this.connection.backlog + PART_BYTES2 <= MAX_BACKLOG_BYTES3) {
      const next = this.#reports.next();
      if (next.done) return;
      report(this.connection, next.value);
    }
  }
};
function* tailReports(afterFrame, held) {
  if (!held || held.tag.frame <= afterFrame) {
    yield { case: "tail", value: {} };
    return;
  }
  const { epoch, frame: lastFrame, tag } = held.tag;
  const hash = sha256.create();
  let logBytes = 0;
  for (const part of held.log.encode(0, lastFrame, PART_BYTES2)) {
    hash.update(part);
    logBytes += part.length;
  }
  yield { case: "tail", value: { epoch, lastFrame, logBytes, logSha256: hash.digest(), tag } };
  for (const value of held.log.encode(afterFrame, lastFrame, PART_BYTES2)) {
    yield { case: "tailPart", value };
  }
}

// src/client/session.ts
var UNATTENDED_AFTER_MS = 250;
var UNATTENDED_BUDGET_MS = 25;
var MIN_RECONNECT_TIMEOUT_MS = 12e4;
var CONNECTING_QUIETLY_MS = 1e3;
var MAX_CHAT_BYTES = 256;
var MAX_PROGRESS = 99;
var MAX_U32 = 4294967295;
var Session = class {
  events = new EventQueue();
  roomStatus = new RoomStatus(this.events);
  #requests = new OpenRequests(this.events);
  #context;
  #link;
  #lastStay;
  #lastTailUpload;
  /** When a server was last heard that this client could play on. */
  #servedAt;
  #setup;
  #game;
  #play;
  #progress = 0;
  #hasStarted = false;
  #wantsSurrender = false;
  #polledAt = -Infinity;
  #closed;
  #end;
  constructor(key, server, options, world) {
    const { events } = this;
    const outbox = new Outbox(key.seat, events);
    this.#context = { seat: key.seat, options, outbox, events, clock: world.clock };
    this.#link = new ServerLink(key, server, world.random, world.clock());
    this.#servedAt = world.clock();
  }
  get setup() {
    return this.#setup;
  }
  /** The setup, while the game waits for the assets that it names. */
  get setupWithoutAssets() {
    return this.#setup?.assetSha256s.length && !this.#setup.assets ? this.#setup : void 0;
  }
  get play() {
    return this.#play;
  }
  get isStreamed() {
    return this.#lastStay?.welcome.isStreamed ?? false;
  }
  get isOver() {
    return this.#end !== void 0;
  }
  get error() {
    return this.#end?.error;
  }
  get paused() {
    return this.roomStatus.pause(this.#now);
  }
  get inputBudget() {
    return this.#context.outbox.inputBudget;
  }
  get status() {
    if (this.#end) return this.#end.error ? "failed" : "finished";
    if (!this.#lastStay) return "connecting";
    if (!this.#closed && this.#stay?.stage !== "started") {
      return this.#stay && !this.#hasStarted ? "loading" : "reconnecting";
    }
    if (this.#isCutOffFromLastFrames) return "reconnecting";
    if (this.#lockstep?.isRepairing) return "repairing";
    if (this.#play?.hasEnded) return "ending";
    if (this.#play?.catchUp) return "catchingUp";
    if (!this.#hasStarted || !this.#play?.hasState) return "loading";
    return this.paused ? "paused" : "playing";
  }
  get waiting() {
    const [status, now] = [this.status, this.#now];
    const elapsedMs = now - this.#servedAt;
    const isWaiting = status === "reconnecting" || status === "connecting" && elapsedMs >= CONNECTING_QUIETLY_MS || status === "ending" && !this.#stay && !this.#link.isEnded;
    if (!isWaiting) return void 0;
    const { cause, givesUpAt = this.#givesUpAt } = this.#diagnose();
    return { cause, elapsedMs, givesUpInMs: Math.max(givesUpAt - now, 0) };
  }
  get linkStats() {
    const { run = 0, held = 0 } = this.#play?.progress ?? {};
    return {
      roundTripMs: this.#lastStay?.connection.roundTripMs,
      jitterMs: this.#play?.pacer.buffer.jitterMs ?? 0,
      bufferMs: this.#play?.pacer.buffer.bufferMs ?? 0,
      bufferedFrames: Math.max(held - run, 0),
      bytesSent: this.#link.bytesSent,
      bytesReceived: this.#link.bytesReceived
    };
  }
  reportProgress(percent) {
    this.#progress = percent > 0 ? Math.min(Math.floor(percent), MAX_PROGRESS) : 0;
  }
  ready(game) {
    checkGame(game, this.#game);
    this.#game = game;
    this.#guard(() => this.#load());
  }
  takeAssets(setup) {
    this.#setup = setup;
    this.#guard(() => this.#load());
  }
  setInput(input) {
    this.#context.outbox.setInput(input);
  }
  send(payload, lifetimeMs) {
    const { outbox } = this.#context;
    if (this.#end) return outbox.add(payload, void 0);
    const { held = 0, newest = 0 } = this.#play?.progress ?? {};
    const frames = (lifetimeMs ?? 0) / (this.#play?.pacer.buffer.periodMs ?? Infinity);
    const deadline = Math.min(Math.max(newest + (Math.floor(frames) || 0), 1), MAX_U32);
    return outbox.add(payload, {
      framesHeld: held,
      lastFrame: lifetimeMs === void 0 ? 0 : deadline,
      expectedIn: this.#play?.landingFrame ?? 0
    });
  }
  request(what) {
    this.#ask({ case: "request", value: what === "pause" ? Request.PAUSE : Request.RESUME });
  }
  surrender() {
    if (this.#end) this.events.push({ kind: "declined", reason: "notPlaying" });
    this.#wantsSurrender = true;
  }
  chat(audience, text) {
    if (toUtf8(text).length > MAX_CHAT_BYTES) {
      this.events.push({ kind: "declined", reason: "chatMalformed" });
    } else {
      this.#ask({ case: "chat", value: { text, isForTeam: audience === "team" } });
    }
  }
  close() {
    if (this.#wantsSurrender && !this.#end) {
      this.events.push({ kind: "declined", reason: "unanswered" });
    }
    this.#finish(void 0);
  }
  fail(error) {
    this.#finish(error);
  }
  /** Runs the frames that are due, for an application that draws them. */
  poll() {
    this.#run(this.#context.options.timeBudgetMs ?? DEFAULT_BUDGET_MS, false);
    this.#polledAt = this.#now;
  }
  /** Runs the frames that have arrived, unless an application is polling. */
  runUnattended() {
    if (this.#now - this.#polledAt >= UNATTENDED_AFTER_MS) this.#run(UNATTENDED_BUDGET_MS, true);
  }
  handle(input) {
    if (this.#end) return;
    try {
      const delivery = this.#link.handle(input, this.#now);
      if (delivery) this.#deliver(delivery);
    } catch (cause) {
      this.fail(asError(cause, "protocol", "The server broke the protocol"));
    }
  }
  /** Does what the time calls for, and gives all that the network is to do. */
  takeOutputs() {
    this.#guard(() => {
      this.#tailUpload?.send();
      if (this.#stay) this.#report(this.#stay);
      const lost = this.#link.tick(this.#now);
      if (this.#closed) this.#windDown(this.#closed, lost !== void 0);
      else if (lost) this.#finish(lost.code === "over" && this.#hasPlayedOut ? void 0 : lost);
    });
    return this.#link.takeOutputs();
  }
  get #now() {
    return this.#context.clock();
  }
  get #lockstep() {
    return this.#play instanceof LockstepPlay ? this.#play : void 0;
  }
  /** The present connection's, if there is one and it has been welcomed. */
  get #stay() {
    return this.#lastStay?.connection === this.#link.connection ? this.#lastStay : void 0;
  }
  /** The present connection's, from its `TailWanted` until its welcome. */
  get #tailUpload() {
    const upload = this.#lastTailUpload;
    return upload?.connection === this.#link.connection ? upload : void 0;
  }
  /** The room has closed, and the server was lost before it had sent all the frames. */
  get #isCutOffFromLastFrames() {
    if (!this.#closed || this.#stay || this.#link.isEnded) return false;
    return this.#closed.lacksFrames(this.#play);
  }
  get #givesUpAt() {
    const link = this.#link;
    return this.#closed?.givesUpAt(link, this.#stay !== void 0, this.#now) ?? link.givesUpAt;
  }
  get #hasPlayedOut() {
    return this.#wantsSurrender || this.#play?.hasEnded === true;
  }
  #diagnose() {
    if (!this.#link.isServerLost(this.#now)) {
      if (this.#tailUpload) return { cause: "otherPlayers" };
      if (this.#stay?.move) return { cause: "newServer" };
    }
    return this.#link.diagnose(this.#now);
  }
  /** Runs what calls the game, and turns a failure into the session's end. */
  #guard(action) {
    if (this.#end) return;
    try {
      action();
    } catch (cause) {
      this.fail(asError(cause, "game", "The game failed"));
    }
  }
  #finish(error) {
    this.#end ??= { error };
    this.#requests.giveUp();
    this.#link.end(this.#now);
  }
  #run(budgetMs, isUnattended) {
    this.#guard(() => this.#play?.run(budgetMs, this.linkStats.roundTripMs ?? 0, isUnattended));
    const isPlaying = this.#stay?.stage === "started" && !this.#closed;
    if (isPlaying && !this.paused && !this.#end && !this.#hasPlayedOut) this.#play?.sendInput();
  }
  #ask(request) {
    if (this.#stay) this.#requests.add(request);
    else this.events.push({ kind: "declined", reason: "notPlaying" });
  }
  #deliver({ control, play, frameTags, isGoodbye }) {
    const { connection } = this.#link;
    for (const message of control) {
      if (!connection || connection !== this.#link.connection) return;
      this.#heed(fromBinary(NoticeSchema, message).kind, connection);
    }
    if (connection !== this.#link.connection) return;
    const isPaused = this.paused !== void 0;
    for (const frame of play) this.#loaded("a frame").receive(frame, this.#now, isPaused);
    const stage = this.#stay?.stage;
    if (stage === "loaded" || stage === "started") this.#lockstep?.addFrameTags(frameTags);
    if (stage === "started" || stage && (!this.#hasStarted || this.#closed)) {
      this.#servedAt = this.#now;
    }
    if (play.length > 0) this.#closed?.noteFrames(this.#now);
    if (isGoodbye) this.#link.hangUp(this.#now);
  }
  #heed(notice, connection) {
    switch (notice.case) {
      case "welcome":
        this.#welcome(notice.value, connection);
        break;
      case "tailWanted":
        if (this.#stay || this.#tailUpload) break;
        this.#lastTailUpload = new TailUpload(
          connection,
          notice.value.afterFrame,
          this.#lockstep?.taggedLog
        );
        break;
      case "checkIn":
        this.#link.checkIn(notice.value);
        break;
      case "started":
        this.#loaded("the start").announce(notice.value.lastFrame);
        if (this.#stay) this.#stay.stage = "started";
        this.#context.outbox.started();
        if (!this.#hasStarted) this.events.push({ kind: "started" });
        this.#hasStarted = true;
        break;
      case "refused":
        this.#context.outbox.refused(notice.value);
        break;
      case "answer":
        this.#requests.answered(notice.value);
        break;
      case "repair":
        this.#loaded("a repair order");
        this.#guard(() => this.#lockstep?.takeOrder(notice.value));
        break;
      case "snapshot": {
        this.#loaded("a snapshot");
        const snapshot = this.#stay?.snapshots.add(notice.value);
        if (snapshot) this.#guard(() => this.#lockstep?.takeSnapshot(snapshot));
        break;
      }
      case "closed": {
        this.#closed = new Closing(notice.value, this.#now, this.#closed);
        const error = closingError(notice.value);
        if (error) this.fail(error);
        break;
      }
      case "dismissed":
        if (notice.value.reason !== Dismissed_Reason.MOVED)
          this.#finish(dismissalError(notice.value));
        else this.#link.moveOn(notice.value.route, this.#now);
        break;
      case "pauses":
        this.roomStatus.apply(notice, this.#now);
        this.#play?.pacer.buffer.restart();
        this.#updateReconnectTimeout();
        break;
      case void 0:
        break;
      default:
        this.roomStatus.apply(notice, this.#now);
    }
  }
  /** Play, for something that may come only once this connection has heard that it is loaded. */
  #loaded(what) {
    if (this.#play && this.#stay && this.#stay.stage !== "welcomed") return this.#play;
    throw new RangeError(`it sent ${what} before the client had loaded`);
  }
  #welcome(welcome, connection) {
    if (this.#stay) throw new RangeError("it sent a second welcome");
    const stay = new Stay(connection, welcome, this.#lastStay);
    const { move } = stay;
    this.#setup ??= setupFrom(welcome.setup);
    this.#lastTailUpload = void 0;
    this.#lastStay = stay;
    this.#link.arrived(stay.epoch);
    this.#context.outbox.welcomed(welcome, this.#setup.frameRate);
    this.#requests.welcomed(welcome.nextRequest);
    this.roomStatus.welcomed(this.#setup.seats.length, welcome.abandonAfterS);
    this.#updateReconnectTimeout();
    this.#guard(() => {
      if (move) {
        this.#closed = void 0;
        this.events.push({ kind: "moved", framesLost: this.#play?.rewind(move.frame) ?? 0 });
      }
      this.#load();
    });
  }
  /** Goes on once there are a game, a welcome and any assets, whichever came last. */
  #load() {
    if (!this.#game || !this.#setup || this.setupWithoutAssets) return;
    const Kind = this.isStreamed ? StreamedPlay : LockstepPlay;
    this.#play ??= new Kind(this.#game, this.#setup, this.#context);
    const stay = this.#stay;
    if (!stay) return;
    this.#play.join(stay.connection, stay.welcome, stay.epoch);
    stay.stage = "loaded";
  }
  /** The link keeps trying for as long as the seat could be held. */
  #updateReconnectTimeout() {
    const { seatHeldMs = 0, pauseBudgetsMs } = this.roomStatus;
    const heldMs = pauseBudgetsMs.reduce((sum, budget) => sum + budget, seatHeldMs);
    this.#link.timeoutMs = Math.max(heldMs, MIN_RECONNECT_TIMEOUT_MS);
  }
  #report(stay) {
    const { connection, stage } = stay;
    stay.sendProgress(this.#progress);
    this.#requests.send(connection, this.#hasStarted && stage !== "started");
    if (stage === "loaded" && stay.move && this.#hasStarted)
      this.#play?.send(connection, this.#now);
    if (stage !== "started") return;
    stay.sendCommands(this.#context.outbox);
    this.#play?.send(connection, this.#now);
    if (this.#wantsSurrender) stay.sendSurrender();
  }
  /** After a closing, the link ends when it has no more to bring, and then play runs out. */
  #windDown(closing, isLost) {
    const play = this.#play;
    const isWaiting = !isLost && !this.#link.isEnded && this.#now < this.#givesUpAt;
    if (isWaiting && !closing.isComplete(play)) return;
    this.#link.end(this.#now);
    const hasRunOut = !play || play.hasEnded || play.progress.run >= play.progress.held;
    if (hasRunOut) this.#finish(closing.error(play));
  }
};

// src/client/client.ts
var Client = class {
  ticket;
  #session;
  #driver;
  /** Connects at once. It throws if the ticket is not a player's, or there is no WebSocket. */
  constructor(ticket, options) {
    const opened = openTicket(ticket);
    this.ticket = opened.ticket;
    if (opened.offline) {
      this.#session = new OfflineSession(
        opened.ticket,
        opened.offline,
        options,
        () => performance.now()
      );
      this.#driver = new OfflineDriver(this.#session, opened.ticket, opened.key, options);
      return;
    }
    this.#session = new Session(opened.key, opened.ticket.server, options, {
      clock: () => performance.now(),
      random: (length) => crypto.getRandomValues(new Uint8Array(length))
    });
    this.#driver = new Driver(this.#session, opened.ticket, opened.key, options);
  }
  /** Tells the other seats how far loading has got, from 0 to 99. */
  reportProgress(percent) {
    this.#session.reportProgress(percent);
    this.#driver.flush();
  }
  /** Hands over the game, once. The match starts when every seat has. */
  ready(game) {
    this.#session.ready(game);
    this.#driver.flush();
  }
  /** Runs the frames that are due, within the time budget. A failure is a status, not a throw. */
  poll() {
    this.#session.poll();
    this.#driver.flush();
    return this.status;
  }
  /**
   * Has an offline run go this many times as fast as real time, within the match's `max_speed`. With
   * `Infinity`, each poll runs as many frames as its budget allows. Live play ignores it.
   */
  setSpeed(speed) {
    if (this.#session instanceof OfflineSession) this.#session.speed = speed > 0 ? speed : 0;
  }
  /** As `poll` gives it, with no work done. */
  get status() {
    return this.#session.status;
  }
  /** Why the status is `failed`. */
  get error() {
    return this.#session.error;
  }
  /**
   * Why there is no server to play on. It is set while the status is `reconnecting`, after 1 s of
   * `connecting`, and while it is `ending` if the server was lost before the ending was stored.
   */
  get waiting() {
    return this.#session.waiting;
  }
  /** All that has happened since the last call, in order. */
  takeEvents() {
    return this.#session.events.take();
  }
  /** The confirmed game. Undefined until it has been started, or has had its first view. */
  view() {
    return this.#session.play?.view();
  }
  /**
   * The game as it will be when a command given now lands, or else `view()`. Take deaths and the
   * ending from `view()`, since this may take them back.
   */
  predictedView() {
    return this.#session.play?.predictedView();
  }
  /** Why prediction has stopped, if it has. */
  get predictionFault() {
    return this.#session.play?.predictionFault;
  }
  get seat() {
    return this.ticket.seat;
  }
  /** Whether the server runs the game and sends only this seat's views, once it has answered. */
  get isStreamed() {
    return this.#session instanceof Session && this.#session.isStreamed;
  }
  /**
   * Once the server has answered. Any `assets` are added when they have been downloaded. In a streamed
   * match the seed is 0, and the other seats have no data.
   */
  get setup() {
    return this.#session.setup;
  }
  /** The last frame that the confirmed game has run. */
  get frame() {
    return this.#session.play?.frame ?? 0;
  }
  /** Of the confirmed game at `frame`, in hex. Undefined until it has been started. */
  get hash() {
    return this.#session.play?.hash;
  }
  /** A percentage for each seat, where 100 means loaded. */
  get loadingProgress() {
    return this.#session.roomStatus.loading;
  }
  /** While the status is `loading`: how long missing seats are still waited for, if that is known. */
  get loadingLeftMs() {
    const { loadingEndsAt } = this.#session.roomStatus;
    if (loadingEndsAt === void 0 || this.status !== "loading") return void 0;
    return Math.max(loadingEndsAt - performance.now(), 0);
  }
  /** How long the seat may be away before it forfeits, not counting pauses. */
  get seatHeldMs() {
    return this.#session.roomStatus.seatHeldMs;
  }
  /** While the client is over a second behind. */
  get catchUp() {
    return this.#session.play?.catchUp;
  }
  get paused() {
    return this.#session.paused;
  }
  /** How long each team may still pause, not counting a present pause. */
  get pauseBudgetsMs() {
    return this.#session.roomStatus.pauseBudgetsMs;
  }
  get lagging() {
    return this.#session.roomStatus.lagging;
  }
  get linkStats() {
    return this.#session.linkStats;
  }
  /** Once the game has ended. */
  get ending() {
    return this.#session.play?.ending;
  }
  /**
   * Gives a command, which lands exactly once and in order unless a `refused` event names the id
   * that this returns. With `lifetimeMs`, it is refused rather than land any later than that.
   */
  send(payload, options = {}) {
    const id = this.#session.send(payload, options.lifetimeMs);
    this.#driver.flush();
    return id;
  }
  /**
   * Sets the input that the player holds, such as a stick and its buttons. It leaves with the next
   * poll. The game gets it as a command, but only when it has changed, and a value that a newer one
   * overtakes is left out. With prediction it is aimed at the frame of `predictedView()`.
   */
  setInput(input) {
    this.#session.setInput(input);
  }
  /** How much this seat may send, once the server has said. A server of release 0.1 never does. */
  get inputBudget() {
    return this.#session.inputBudget;
  }
  /** Stops the frame clock for everybody, while the team's budget lasts. */
  pause() {
    this.#session.request("pause");
    this.#driver.flush();
  }
  /** Ends this team's pause, after a countdown of 3 s. */
  resume() {
    this.#session.request("resume");
    this.#driver.flush();
  }
  /** Forfeits this seat. It is repeated after a reconnect, so wait for `finished` to close. */
  surrender() {
    this.#session.surrender();
    this.#driver.flush();
  }
  /** Says one line, of up to 256 bytes. Like a pause, it is sent again if the connection is lost. */
  chat(audience, text) {
    this.#session.chat(audience, text);
    this.#driver.flush();
  }
  /**
   * Says goodbye, and frees the socket and the timer. The ticket can take the seat again. Each line
   * of chat, pause or surrender that the server has not answered leaves a `declined` event.
   */
  close() {
    this.#session.close();
    this.#driver.flush();
  }
};

// src/watch/result.ts
var RESULT_SHAPE = {
  match_id: "string",
  game: "string",
  frames: "number",
  final_hash: "string?",
  outcome: "string",
  reason: "string?",
  winning_team: "number?",
  ended_by: "string?",
  basis: "string"
};
var SEAT_SHAPE = {
  seat: "number",
  player: "string?",
  team: "number",
  place: "number?",
  sync: "string?",
  diverged_at: "number?",
  forfeited_at: "number?"
};
var HOLDER_SHAPE = {
  player: "string",
  from_frame: "number",
  to_frame: "number",
  forfeited: "boolean",
  sync: "string",
  diverged_at: "number?"
};
function parseResult(json) {
  const result = check(JSON.parse(json), RESULT_SHAPE);
  if (!Array.isArray(result.seats)) throw new TypeError("the result has no seats");
  if (result.from !== void 0) check(result.from, { match: "string", frame: "number" });
  for (const seat of result.seats) {
    const { holders = [] } = check(seat, SEAT_SHAPE);
    if (!Array.isArray(holders)) throw new TypeError("the result's holders are not a list");
    for (const holder of holders) check(holder, HOLDER_SHAPE);
  }
  return result;
}
function check(value, shape) {
  const fields = Object(value);
  for (const [name, type] of Object.entries(shape)) {
    const field = fields[name] ?? void 0;
    const fits = field === void 0 ? type.endsWith("?") : type.startsWith(typeof field);
    if (!fits) throw new TypeError(`the result's ${name} is not a ${type.replace("?", "")}`);
  }
  return fields;
}

// ../../node_modules/@noble/curves/utils.js
function aarray(item, title, inner = () => {
}) {
  if (!Array.isArray(item))
    throw new TypeError(`"${title}" expected array, got type=${typeof item}`);
  for (let i2 = 0; i2 < item.length; i2++)
    inner(item[i2], `${title}[${i2}]`);
  return item;
}
var abytes3 = (value, length, title) => abytes(value, length, title);
var anumber3 = anumber;
function aobject(value, title = "object") {
  if (value === null || typeof value !== "object" || Array.isArray(value) || ArrayBuffer.isView(value) || Object.prototype.toString.call(value) !== "[object Object]")
    throw new TypeError(title === "object" ? "expected valid options object" : `"${title}" expected object, got type=${typeof value}`);
  return value;
}
var hasOwn = (o, k) => Object.prototype.hasOwnProperty.call(o, k);
function _getOwnOption(options, key) {
  const o = options;
  if (hasOwn(o, key))
    return options[key];
  if (!(key in o))
    return void 0;
  for (let p = Object.getPrototypeOf(o); p !== null; p = Object.getPrototypeOf(p)) {
    if (!hasOwn(p, key))
      continue;
    if (p === Object.prototype)
      return void 0;
    throw new TypeError(`param "${String(key)}" is invalid: expected own property`);
  }
  return void 0;
}
function afunction(value, title) {
  if (typeof value !== "function")
    throw new TypeError(`"${title}" is invalid: expected function, got ${typeof value}`);
  return value;
}
var bytesToHex2 = bytesToHex;
var concatBytes2 = (...arrays) => concatBytes(...arrays);
var hexToBytes2 = (hex) => hexToBytes(hex);
var isBytes3 = isBytes;
var randomBytes3 = (bytesLength) => randomBytes(bytesLength);
var _0n = /* @__PURE__ */ BigInt(0);
var _1n = /* @__PURE__ */ BigInt(1);
var atitle2 = (title) => title ? `"${title}" ` : "";
function abool2(value, title = "") {
  if (typeof value !== "boolean")
    throw new TypeError(atitle2(title) + "expected boolean, got type=" + typeof value);
  return value;
}
function abignumber(n) {
  if (typeof n === "bigint") {
    if (!isPosBig(n))
      throw new RangeError("positive bigint expected, got " + n);
  } else
    anumber3(n);
  return n;
}
function asafenumber(value, title = "") {
  if (typeof value !== "number") {
    const prefix = title && `"${title}" `;
    throw new TypeError(prefix + "expected number, got type=" + typeof value);
  }
  if (!Number.isSafeInteger(value)) {
    const prefix = title && `"${title}" `;
    throw new RangeError(prefix + "expected safe integer, got " + value);
  }
}
function hexToNumber(hex) {
  if (typeof hex !== "string")
    throw new TypeError("hex string expected, got " + typeof hex);
  return hex === "" ? _0n : BigInt("0x" + hex);
}
function bytesToNumberBE(bytes) {
  return hexToNumber(bytesToHex(bytes));
}
function bytesToNumberLE(bytes) {
  return hexToNumber(bytesToHex(copyBytes2(abytes(bytes)).reverse()));
}
function numberToBytesBE(n, len) {
  anumber(len);
  if (len === 0)
    throw new Error("zero output length is invalid");
  n = abignumber(n);
  const expectedLen = len * 2;
  const hex = n.toString(16);
  if (hex.length > expectedLen)
    throw new RangeError("number is too large");
  return hexToBytes(hex.padStart(expectedLen, "0"));
}
function numberToBytesLE(n, len) {
  return numberToBytesBE(n, len).reverse();
}
function copyBytes2(bytes) {
  return Uint8Array.from(abytes3(bytes));
}
function isPosBig(n) {
  return typeof n === "bigint" && _0n <= n;
}
function inRange(n, min, max2) {
  return isPosBig(n) && isPosBig(min) && isPosBig(max2) && min <= n && n < max2;
}
function aInRange(title, n, min, max2) {
  if (!inRange(n, min, max2))
    throw new RangeError("expected valid " + title + ": " + min + " <= n < " + max2 + ", got " + n);
}
function bitLen(n) {
  if (n < _0n)
    throw new Error("expected non-negative bigint, got " + n);
  return n === _0n ? 0 : n.toString(2).length;
}
var bitMask = (n) => {
  anumber3(n, "n");
  return (_1n << BigInt(n)) - _1n;
};
function validateObject(object, fields = {}, optFields = {}, title = "object") {
  aobject(object, title);
  aobject(fields, "fields");
  aobject(optFields, "optFields");
  function checkField2(fieldName, expectedType, isOpt) {
    const label = title === "object" ? `param "${String(fieldName)}"` : `"${title}.${String(fieldName)}"`;
    let val;
    if (!isOpt && expectedType === "function") {
      val = object[fieldName];
    } else {
      try {
        val = _getOwnOption(object, fieldName);
      } catch {
        throw new TypeError(`${label} is invalid: expected own property`);
      }
    }
    if (isOpt && val === void 0)
      return;
    const current = typeof val;
    if (current !== expectedType || val === null)
      throw new TypeError(`${label} is invalid: expected ${expectedType}, got ${current}`);
  }
  const iter = (f, isOpt) => Object.entries(f).forEach(([k, v]) => checkField2(k, v, isOpt));
  iter(fields, false);
  iter(optFields, true);
}

// ../../node_modules/@noble/curves/abstract/modular.js
var _0n2 = /* @__PURE__ */ BigInt(0);
var _1n2 = /* @__PURE__ */ BigInt(1);
var _2n = /* @__PURE__ */ BigInt(2);
var _3n = /* @__PURE__ */ BigInt(3);
var _4n = /* @__PURE__ */ BigInt(4);
var _5n = /* @__PURE__ */ BigInt(5);
var _7n = /* @__PURE__ */ BigInt(7);
var _8n = /* @__PURE__ */ BigInt(8);
var _9n = /* @__PURE__ */ BigInt(9);
var _15n = /* @__PURE__ */ BigInt(15);
var _16n = /* @__PURE__ */ BigInt(16);
var POW_WINDOWED_MIN = /* @__PURE__ */ BigInt("0x10000000000000000");
function mod(a, b) {
  if (b <= _0n2)
    throw new Error("mod: expected positive modulus, got " + b);
  const result = a % b;
  return result >= _0n2 ? result : b + result;
}
function pow(num, power, modulo) {
  if (modulo <= _1n2)
    throw new Error("pow: expected modulus > 1, got " + modulo);
  if (typeof power !== "bigint")
    throw new TypeError("invalid exponent: expected bigint, got " + typeof power);
  if (power < _0n2)
    throw new Error("invalid exponent, negatives unsupported");
  if (power === _0n2)
    return _1n2;
  if (power === _1n2)
    return num;
  let d = num % modulo;
  if (d < _0n2)
    d += modulo;
  if (power < POW_WINDOWED_MIN) {
    let p2 = _1n2;
    while (power > _0n2) {
      if (power & _1n2)
        p2 = p2 * d % modulo;
      d = d * d % modulo;
      power >>= _1n2;
    }
    return p2;
  }
  const digits = [];
  while (power > _0n2) {
    digits.push(Number(power & _15n));
    power >>= _4n;
  }
  const table = new Array(16);
  table[0] = _1n2;
  table[1] = d;
  for (let i2 = 2; i2 < 16; i2++)
    table[i2] = table[i2 - 1] * d % modulo;
  let p = table[digits[digits.length - 1]];
  for (let w = digits.length - 2; w >= 0; w--) {
    p = p * p % modulo;
    p = p * p % modulo;
    p = p * p % modulo;
    p = p * p % modulo;
    const digit = digits[w];
    if (digit !== 0)
      p = p * table[digit] % modulo;
  }
  return p;
}
function pow2(x2, power, modulo) {
  if (modulo <= _1n2)
    throw new Error("pow2: expected modulus > 1, got " + modulo);
  if (power < _0n2)
    throw new Error("pow2: expected non-negative exponent, got " + power);
  let res = x2;
  while (power-- > _0n2) {
    res *= res;
    res %= modulo;
  }
  return res;
}
function invert(number, modulo) {
  if (number === _0n2)
    throw new Error("invert: expected non-zero number");
  if (modulo <= _1n2)
    throw new Error("invert: expected modulus > 1, got " + modulo);
  let a = mod(number, modulo);
  let b = modulo;
  let x2 = _0n2, u = _1n2;
  while (a !== _0n2) {
    const q = b / a;
    const r = b - a * q;
    const m = x2 - u * q;
    b = a, a = r, x2 = u, u = m;
  }
  const gcd = b;
  if (gcd !== _1n2)
    throw new Error("invert: does not exist");
  return mod(x2, modulo);
}
function assertIsSquare(Fp2, root, n) {
  const F = Fp2;
  if (!F.eql(F.sqr(root), n))
    throw new Error("Cannot find square root");
}
function aoddModulus(order, fnName) {
  if ((order & _1n2) === _0n2)
    throw new Error(fnName + ": expected odd modulus, got " + order);
}
function sqrt3mod4(Fp2, n) {
  const F = Fp2;
  const p1div4 = (F.ORDER + _1n2) / _4n;
  const root = F.pow(n, p1div4);
  assertIsSquare(F, root, n);
  return root;
}
function sqrt5mod8(Fp2, n) {
  const F = Fp2;
  const p5div8 = (F.ORDER - _5n) / _8n;
  const n2 = F.mul(n, _2n);
  const v = F.pow(n2, p5div8);
  const nv = F.mul(n, v);
  const i2 = F.mul(F.mul(nv, _2n), v);
  const root = F.mul(nv, F.sub(i2, F.ONE));
  assertIsSquare(F, root, n);
  return root;
}
function sqrt9mod16(P) {
  const Fp_ = Field(P);
  const tn = tonelliShanks(P);
  const c1 = tn(Fp_, Fp_.neg(Fp_.ONE));
  const c2 = tn(Fp_, c1);
  const c3 = tn(Fp_, Fp_.neg(c1));
  const c4 = (P + _7n) / _16n;
  return ((Fp2, n) => {
    const F = Fp2;
    let tv1 = F.pow(n, c4);
    let tv2 = F.mul(tv1, c1);
    const tv3 = F.mul(tv1, c2);
    const tv4 = F.mul(tv1, c3);
    const e1 = F.eql(F.sqr(tv2), n);
    const e2 = F.eql(F.sqr(tv3), n);
    tv1 = F.cmov(tv1, tv2, e1);
    tv2 = F.cmov(tv4, tv3, e2);
    const e3 = F.eql(F.sqr(tv2), n);
    const root = F.cmov(tv1, tv2, e3);
    assertIsSquare(F, root, n);
    return root;
  });
}
function tonelliShanks(P) {
  if (P < _3n)
    throw new Error("sqrt is not defined for small field");
  aoddModulus(P, "tonelliShanks");
  let Q = P - _1n2;
  let S = 0;
  while (Q % _2n === _0n2) {
    Q /= _2n;
    S++;
  }
  let Z = _2n;
  const _Fp = Field(P);
  while (FpLegendre(_Fp, Z) === 1) {
    if (Z++ > 1e3)
      throw new Error("Cannot find square root: probably non-prime P");
  }
  if (S === 1)
    return sqrt3mod4;
  let cc = _Fp.pow(Z, Q);
  const Q1div2 = (Q + _1n2) / _2n;
  return function tonelliSlow(Fp2, n) {
    const F = Fp2;
    if (F.is0(n))
      return n;
    if (FpLegendre(F, n) !== 1)
      throw new Error("Cannot find square root");
    let M = S;
    let c = F.mul(F.ONE, cc);
    let t = F.pow(n, Q);
    let R = F.pow(n, Q1div2);
    while (!F.eql(t, F.ONE)) {
      if (F.is0(t))
        throw new Error("Cannot find square root: probably non-prime P");
      let i2 = 1;
      let t_tmp = F.sqr(t);
      while (!F.eql(t_tmp, F.ONE)) {
        i2++;
        t_tmp = F.sqr(t_tmp);
        if (i2 === M)
          throw new Error("Cannot find square root");
      }
      const exponent = _1n2 << BigInt(M - i2 - 1);
      const b = F.pow(c, exponent);
      M = i2;
      c = F.sqr(b);
      t = F.mul(t, c);
      R = F.mul(R, b);
    }
    return R;
  };
}
function FpSqrt(P) {
  aoddModulus(P, "Fp.sqrt");
  if (P % _4n === _3n)
    return sqrt3mod4;
  if (P % _8n === _5n)
    return sqrt5mod8;
  if (P % _16n === _9n)
    return sqrt9mod16(P);
  return tonelliShanks(P);
}
var isNegativeLE = (num, modulo) => (mod(num, modulo) & _1n2) === _1n2;
var FIELD_FIELDS = [
  "create",
  "isValid",
  "is0",
  "neg",
  "inv",
  "sqrt",
  "sqr",
  "eql",
  "add",
  "sub",
  "mul",
  "pow",
  "div",
  "addN",
  "subN",
  "mulN",
  "sqrN"
];
function validateField(field) {
  aobject(field, "field");
  if (typeof field.ORDER !== "bigint")
    throw new TypeError('param "ORDER" is invalid: expected bigint, got ' + typeof field.ORDER);
  asafenumber(field.BYTES, "BYTES");
  asafenumber(field.BITS, "BITS");
  for (const name of FIELD_FIELDS)
    afunction(field[name], "field." + name);
  if (field.BYTES < 1 || field.BITS < 1)
    throw new Error("invalid field: expected BYTES/BITS > 0");
  if (field.ORDER <= _1n2)
    throw new Error("invalid field: expected ORDER > 1, got " + field.ORDER);
  return field;
}
function FpInvertBatch(Fp2, nums, passZero = false) {
  validateField(Fp2);
  aarray(nums, "nums");
  abool2(passZero, "passZero");
  const F = Fp2;
  const inverted = new Array(nums.length).fill(passZero ? F.ZERO : void 0);
  const multipliedAcc = nums.reduce((acc, num, i2) => {
    if (F.is0(num))
      return acc;
    inverted[i2] = acc;
    return F.mul(acc, num);
  }, F.ONE);
  const invertedAcc = F.inv(multipliedAcc);
  nums.reduceRight((acc, num, i2) => {
    if (F.is0(num))
      return acc;
    inverted[i2] = F.mul(acc, inverted[i2]);
    return F.mul(acc, num);
  }, invertedAcc);
  return inverted;
}
function FpLegendre(Fp2, n) {
  validateField(Fp2);
  const F = Fp2;
  aoddModulus(F.ORDER, "FpLegendre");
  const p1mod2 = (F.ORDER - _1n2) / _2n;
  const powered = F.pow(n, p1mod2);
  const yes = F.eql(powered, F.ONE);
  const zero = F.eql(powered, F.ZERO);
  const no = F.eql(powered, F.neg(F.ONE));
  if (!yes && !zero && !no)
    throw new Error("invalid Legendre symbol result");
  return yes ? 1 : zero ? 0 : -1;
}
function nLength(n, nBitLength) {
  if (nBitLength !== void 0)
    anumber3(nBitLength);
  if (n <= _0n2)
    throw new Error("invalid n length: expected positive n, got " + n);
  if (nBitLength !== void 0 && nBitLength < 1)
    throw new Error("invalid n length: expected positive bit length, got " + nBitLength);
  const bits2 = bitLen(n);
  if (nBitLength !== void 0 && nBitLength < bits2)
    throw new Error(`invalid n length: expected nBitLength (${nBitLength}) >= bitLen(n) (${bits2})`);
  const _nBitLength = nBitLength !== void 0 ? nBitLength : bits2;
  const nByteLength = Math.ceil(_nBitLength / 8);
  return { nBitLength: _nBitLength, nByteLength };
}
var FIELD_SQRT = /* @__PURE__ */ new WeakMap();
var _Field = class {
  ORDER;
  BITS;
  BYTES;
  isLE;
  ZERO = _0n2;
  ONE = _1n2;
  _lengths;
  _mod;
  constructor(ORDER, opts = {}) {
    if (ORDER <= _1n2)
      throw new Error("invalid field: expected ORDER > 1, got " + ORDER);
    let _nbitLength = void 0;
    this.isLE = false;
    validateObject(opts, {}, {
      BITS: "number",
      sqrt: "function",
      isLE: "boolean",
      allowedLengths: "object",
      modFromBytes: "boolean"
    });
    const BITS = _getOwnOption(opts, "BITS");
    const sqrt = _getOwnOption(opts, "sqrt");
    const isLE2 = _getOwnOption(opts, "isLE");
    const allowedLengths = _getOwnOption(opts, "allowedLengths");
    const modFromBytes = _getOwnOption(opts, "modFromBytes");
    if (typeof BITS === "number")
      _nbitLength = BITS;
    if (typeof sqrt === "function")
      Object.defineProperty(this, "sqrt", { value: sqrt, enumerable: true });
    if (typeof isLE2 === "boolean")
      this.isLE = isLE2;
    if (allowedLengths)
      this._lengths = Object.freeze(allowedLengths.slice());
    if (typeof modFromBytes === "boolean")
      this._mod = modFromBytes;
    const { nBitLength, nByteLength } = nLength(ORDER, _nbitLength);
    if (nByteLength > 2048)
      throw new Error("invalid field: expected ORDER of <= 2048 bytes");
    this.ORDER = ORDER;
    this.BITS = nBitLength;
    this.BYTES = nByteLength;
    Object.freeze(this);
  }
  create(num) {
    return mod(num, this.ORDER);
  }
  isValid(num) {
    if (typeof num !== "bigint")
      throw new TypeError("invalid field element: expected bigint, got " + typeof num);
    return _0n2 <= num && num < this.ORDER;
  }
  is0(num) {
    return num === _0n2;
  }
  // is valid and invertible
  isValidNot0(num) {
    return !this.is0(num) && this.isValid(num);
  }
  isOdd(num) {
    return (num & _1n2) === _1n2;
  }
  neg(num) {
    return mod(-num, this.ORDER);
  }
  eql(lhs, rhs) {
    return lhs === rhs;
  }
  sqr(num) {
    return mod(num * num, this.ORDER);
  }
  add(lhs, rhs) {
    return mod(lhs + rhs, this.ORDER);
  }
  sub(lhs, rhs) {
    return mod(lhs - rhs, this.ORDER);
  }
  mul(lhs, rhs) {
    return mod(lhs * rhs, this.ORDER);
  }
  pow(num, power) {
    return pow(num, power, this.ORDER);
  }
  div(lhs, rhs) {
    return mod(lhs * invert(rhs, this.ORDER), this.ORDER);
  }
  // Same as above, but doesn't normalize
  sqrN(num) {
    return num * num;
  }
  addN(lhs, rhs) {
    return lhs + rhs;
  }
  subN(lhs, rhs) {
    return lhs - rhs;
  }
  mulN(lhs, rhs) {
    return lhs * rhs;
  }
  inv(num) {
    return invert(num, this.ORDER);
  }
  sqrt(num) {
    let sqrt = FIELD_SQRT.get(this);
    if (!sqrt)
      FIELD_SQRT.set(this, sqrt = FpSqrt(this.ORDER));
    return sqrt(this, num);
  }
  toBytes(num) {
    return this.isLE ? numberToBytesLE(num, this.BYTES) : numberToBytesBE(num, this.BYTES);
  }
  fromBytes(bytes, skipValidation = false) {
    abytes3(bytes);
    abool2(skipValidation, "skipValidation");
    const { _lengths: allowedLengths, BYTES, isLE: isLE2, ORDER, _mod: modFromBytes } = this;
    if (allowedLengths) {
      if (bytes.length < 1 || !allowedLengths.includes(bytes.length) || bytes.length > BYTES) {
        throw new Error("Field.fromBytes: expected " + allowedLengths + " bytes, got " + bytes.length);
      }
      const padded = new Uint8Array(BYTES);
      padded.set(bytes, isLE2 ? 0 : padded.length - bytes.length);
      bytes = padded;
    }
    if (bytes.length !== BYTES)
      throw new Error("Field.fromBytes: expected " + BYTES + " bytes, got " + bytes.length);
    let scalar = isLE2 ? bytesToNumberLE(bytes) : bytesToNumberBE(bytes);
    if (modFromBytes)
      scalar = mod(scalar, ORDER);
    if (!skipValidation) {
      if (!this.isValid(scalar))
        throw new Error("invalid field element: outside of range 0..ORDER");
    }
    return scalar;
  }
  // TODO: we don't need it here, move out to separate fn
  invertBatch(lst) {
    return FpInvertBatch(this, lst, true);
  }
  // We can't move this out because Fp6, Fp12 implement it
  // and it's unclear what to return in there.
  cmov(a, b, condition) {
    abool2(condition, "condition");
    return condition ? b : a;
  }
};
function Field(ORDER, opts = {}) {
  Object.freeze(_Field.prototype);
  return new _Field(ORDER, opts);
}

// ../../node_modules/@noble/curves/abstract/curve.js
var _0n3 = /* @__PURE__ */ BigInt(0);
var _1n3 = /* @__PURE__ */ BigInt(1);
var _4n2 = /* @__PURE__ */ BigInt(4);
var BLIND_BYTES = 16;
var BLIND_BITS = 128;
var FW_WINDOW = 5;
var TABLE_BYTES_MAX = /* @__PURE__ */ (() => 2 ** 31)();
function validatePointCons(Point) {
  const pc = Point;
  if (typeof pc !== "function")
    throw new TypeError('"Point" expected constructor, got type=' + typeof Point);
  afunction(pc.fromAffine, "Point.fromAffine");
  afunction(pc.fromBytes, "Point.fromBytes");
  afunction(pc.fromHex, "Point.fromHex");
  aobject(pc.BASE, "Point.BASE");
  aobject(pc.ZERO, "Point.ZERO");
  validateField(pc.Fp);
  validateField(pc.Fn);
}
function normalizeZ(c, points) {
  validatePointCons(c);
  validateMSMPoints(points, c);
  const invertedZs = FpInvertBatch(c.Fp, points.map((p) => p.Z));
  return points.map((p, i2) => c.fromAffine(p.toAffine(invertedZs[i2])));
}
function validateW(W, bits2, min = 1) {
  anumber3(W, "windowSize");
  if (W < min || W > bits2)
    throw new RangeError("invalid window size, expected [" + min + ".." + bits2 + "], got W=" + W);
}
function validateTableBytes(numPoints, fpBytes) {
  const bytes = numPoints * (4 * fpBytes + 128);
  if (bytes > TABLE_BYTES_MAX)
    throw new RangeError("invalid window size: table would need ~" + Math.ceil(bytes / 2 ** 20) + " MiB, max " + TABLE_BYTES_MAX / 2 ** 20 + " MiB");
}
function probeRandomBytes(randomBytes4, length) {
  if (randomBytes4 === void 0)
    return void 0;
  afunction(randomBytes4, "randomBytes");
  try {
    const probe = randomBytes4(length);
    if (!isBytes3(probe) || probe.length !== length)
      return void 0;
  } catch {
    return void 0;
  }
  return randomBytes4;
}
function validateMSMPoints(points, c) {
  aarray(points, "points");
  points.forEach((p, i2) => {
    if (!(p instanceof c))
      throw new Error("invalid point at index " + i2);
  });
}
function validateMSMScalars(scalars, field, maxScalar) {
  if (!Array.isArray(scalars))
    throw new Error("array of scalars expected");
  scalars.forEach((s, i2) => {
    const ok = maxScalar === void 0 ? field.isValid(s) : isPosBig(s) && s < maxScalar;
    if (!ok)
      throw new Error("invalid scalar at index " + i2);
  });
}
var pointWindowSizes = /* @__PURE__ */ new WeakMap();
function getWindowSize(P) {
  return pointWindowSizes.get(P) || 1;
}
function oddMultiples(p, size) {
  const dbl = p.double();
  const t = [p];
  for (let j = 1; j < size; j++)
    t.push(t[j - 1].add(dbl));
  return t;
}
function wnafDigits(n, W) {
  const size = 2 ** W;
  const half = size / 2;
  const mask = BigInt(size - 1);
  const d = [];
  while (n > _0n3) {
    let w = 0;
    if (n & _1n3) {
      w = Number(n & mask);
      if (w >= half)
        w -= size;
      n -= BigInt(w);
    }
    d.push(w);
    n >>= _1n3;
  }
  return d;
}
function signedWindowDigits(n, W, windows) {
  const size = 2 ** W;
  const half = size / 2;
  const mask = BigInt(size - 1);
  const shiftBy = BigInt(W);
  const d = [];
  for (let w = 0; w < windows; w++) {
    let v = Number(n & mask);
    n >>= shiftBy;
    if (v > half) {
      v -= size;
      n += _1n3;
    }
    d.push(v);
  }
  if (n !== _0n3)
    throw new Error("invalid wnaf");
  return d;
}
function wnafWalk(zero, tables, digits) {
  let max2 = 0;
  for (const d of digits)
    max2 = Math.max(max2, d.length);
  let acc = zero;
  for (let bit = max2 - 1; bit >= 0; bit--) {
    if (bit !== max2 - 1)
      acc = acc.double();
    for (let i2 = 0; i2 < digits.length; i2++) {
      const w = digits[i2][bit];
      if (w) {
        const item = tables[i2][Math.abs(w) - 1 >> 1];
        acc = acc.add(w < 0 ? item.negate() : item);
      }
    }
  }
  return acc;
}
var ScalarMultiplier = class {
  Point;
  BASE;
  ZERO;
  randomBytes;
  wnafPrecomputes = /* @__PURE__ */ new WeakMap();
  baseCanBeBlinded;
  bits;
  // Parametrized with a given Point class (not individual point)
  constructor(Point, randomBytes4) {
    validatePointCons(Point);
    this.randomBytes = probeRandomBytes(randomBytes4, BLIND_BYTES);
    this.Point = Point;
    this.BASE = Point.BASE;
    this.ZERO = Point.ZERO;
    this.bits = Point.Fn.BITS;
  }
  /**
   * Creates a signed fixed-window wNAF precomputation table: for every window w, the
   * multiples `[1..2^(W−1)]⋅2^(w⋅W)⋅P`, flattened. All doublings are baked into the table,
   * so cached multiplication is additions-only. `windows = ceil(bits/W) + 1`: the extra
   * window absorbs the final carry of signed-digit recoding.
   * For a 256-bit curve and W=6, the table is 44⋅32 = 1408 points.
   * @param point - Point instance
   * @param W - window size
   * @param bits - scalar bitlength the table must cover
   */
  buildWnafTable(point, W, bits2) {
    const windows = Math.ceil(bits2 / W) + 1;
    const half = 2 ** (W - 1);
    const comp = [];
    let base = point;
    for (let w = 0; w < windows; w++) {
      let acc = base;
      for (let i2 = 0; i2 < half; i2++) {
        comp.push(acc);
        acc = acc.add(base);
      }
      base = comp[comp.length - 1].double();
    }
    return { W, bits: bits2, windows, comp };
  }
  /**
   * Implements ec multiplication using precomputed signed fixed-window wNAF tables.
   * Constant-time: fixed window count with one table addition per window — zero digits feed
   * the fake accumulator — and no doublings; the lookup scans the whole window slice.
   * Scalar bounds are validated by the public entry points ({@link ScalarMultiplier.mulCT},
   * {@link ScalarMultiplier.mulCTBlinded}, {@link ScalarMultiplier.mulUnsafe});
   * signedWindowDigits throws if `n` exceeds the table.
   * @returns real and fake (for const-time) points
   */
  wnafCachedCT(precomputes, n) {
    const { W, windows, comp } = precomputes;
    const half = 2 ** (W - 1);
    const digits = signedWindowDigits(n, W, windows);
    let p = this.ZERO;
    let f = this.BASE;
    for (let w = 0; w < windows; w++) {
      const digit = digits[w];
      const start2 = w * half;
      const idx = Math.abs(digit) - 1;
      let sel = comp[start2];
      for (let i2 = 1; i2 < half; i2++)
        sel = i2 === idx ? comp[start2 + i2] : sel;
      const neg = sel.negate();
      if (digit === 0)
        f = f.add(comp[start2]);
      else
        p = p.add(digit < 0 ? neg : sel);
    }
    return { p, f };
  }
  // Cache key is point identity plus (W, bits); at most two entries exist per point (public-width
  // `Fn.BITS` and blinded `Fn.BITS + BLIND_BITS`). Callers must not reuse the same point with
  // incompatible `transform(...)` layouts and expect a separate cache entry.
  getWnafPrecomputes(W, point, bits2, transform) {
    let entries = this.wnafPrecomputes.get(point);
    let comp = entries?.find((entry) => entry.W === W && entry.bits === bits2);
    if (!comp) {
      comp = this.buildWnafTable(point, W, bits2);
      if (typeof transform === "function")
        comp = { ...comp, comp: transform(comp.comp) };
      if (!entries) {
        entries = [];
        this.wnafPrecomputes.set(point, entries);
      }
      entries.push(comp);
    }
    return comp;
  }
  assertPoint(point) {
    if (!(point instanceof this.Point))
      throw new TypeError('"point" expected Point instance, got type=' + typeof point);
  }
  // Shared prologue of the constant-time entry points. Rejects scalar 0: in key/signature-style
  // callers a zero scalar means broken upstream plumbing, and concrete Points already reject it.
  // Uses inRange instead of Fn.isValidNot0: validateField() only certifies the arithmetic subset.
  validateMulInput(point, scalar) {
    this.assertPoint(point);
    if (!inRange(scalar, _1n3, this.Point.Fn.ORDER))
      throw new Error("invalid scalar");
  }
  // Constant-time dispatch shared by mulCT / mulCTBlinded. Un-precomputed points (W===1, e.g.
  // ECDH peer keys) skip building a throwaway cached table in favor of a small fixed-window
  // multiply. `n` must be < 2^bits.
  runCT(point, n, bits2, transform) {
    const W = getWindowSize(point);
    if (W === 1)
      return this.fixedWindowCT(point, n, bits2);
    return this.wnafCachedCT(this.getWnafPrecomputes(W, point, bits2, transform), n);
  }
  mulCT(point, scalar, transform) {
    this.validateMulInput(point, scalar);
    return this.runCT(point, scalar, this.bits, transform);
  }
  mulCTBlinded(point, scalar, transform) {
    this.validateMulInput(point, scalar);
    if (this.randomBytes === void 0)
      throw new Error("randomBytes is required for scalar blinding");
    const bits2 = this.Point.Fn.BITS + BLIND_BITS;
    const blind = this.randomBytes(BLIND_BYTES);
    if (!isBytes3(blind) || blind.length !== BLIND_BYTES)
      throw new Error("randomBytes returned invalid byte array");
    blind[0] = blind[0] & 63 | 128;
    const n = scalar + bytesToNumberBE(blind) * this.Point.Fn.ORDER;
    return this.runCT(point, n, bits2, transform);
  }
  /**
   * Constant-time multiplication `n*point` for an un-precomputed point, via a small fixed window.
   * A cached wNAF table only pays off when reused; a flat 2^FW_WINDOW table (`size-1` adds) is
   * far cheaper to build for a single use. The point-operation sequence is independent of `n`:
   * build the table, then per window exactly FW_WINDOW doublings, a data-oblivious scan over
   * every table entry, and one addition (adds the identity when the window digit is 0 — never
   * skipped).
   *
   * `n` must be `< 2^bits`. Assumes complete addition (adding the identity costs the same as any
   * add), which holds for the Weierstrass/Edwards point types used here. The table is left in
   * projective form (no normalizeZ): normalizing this small a table costs more than the
   * mixed-add savings it would buy for a single multiply.
   * @returns real point `p`; `f` duplicates it only to match {@link wnafCachedCT}'s return shape
   * (this path needs no fake accumulator — its op-count is already scalar-independent).
   */
  fixedWindowCT(point, n, bits2) {
    const W = FW_WINDOW;
    const size = 1 << W;
    const mask = bitMask(W);
    const table = new Array(size);
    table[0] = this.ZERO;
    for (let i2 = 1; i2 < size; i2++)
      table[i2] = table[i2 - 1].add(point);
    const windows = Math.ceil(bits2 / W);
    let acc = this.ZERO;
    for (let window2 = windows - 1; window2 >= 0; window2--) {
      if (window2 !== windows - 1)
        for (let d = 0; d < W; d++)
          acc = acc.double();
      const digit = Number(n >> BigInt(window2 * W) & mask);
      let sel = table[0];
      for (let i2 = 1; i2 < size; i2++)
        sel = i2 === digit ? table[i2] : sel;
      acc = acc.add(sel);
    }
    return { p: acc, f: acc };
  }
  shouldBlind(point, cofactor) {
    if (this.randomBytes === void 0)
      return false;
    if (cofactor === _1n3)
      return true;
    if (point !== this.BASE)
      return false;
    if (this.baseCanBeBlinded === void 0)
      this.baseCanBeBlinded = this.mulUnsafe(this.BASE, this.Point.Fn.ORDER).is0();
    return this.baseCanBeBlinded;
  }
  mulSecret(point, scalar, cofactor, transform) {
    return this.shouldBlind(point, cofactor) ? this.mulCTBlinded(point, scalar, transform) : this.mulCT(point, scalar, transform);
  }
  mulUnsafe(point, scalar, transform) {
    this.assertPoint(point);
    if (!isPosBig(scalar))
      throw new Error("invalid scalar");
    const W = getWindowSize(point);
    if (W === 1 || scalar >= this.Point.Fn.ORDER)
      return mulAddUnsafe(this.Point, [point], [scalar], true);
    const precomputes = this.getWnafPrecomputes(W, point, this.bits, transform);
    return this.wnafCachedCT(precomputes, scalar).p;
  }
  // Remembers the window size used for precomputed wNAF multiplication of the given point
  // and drops any previously built tables. Usually only the base point is precomputed.
  // W=1 resets the point to the un-precomputed (table-less) paths.
  // W is additionally capped so tables stay under ~2 GiB ({@link TABLE_BYTES_MAX}).
  setWindowSize(point, W) {
    this.assertPoint(point);
    validateW(W, this.bits);
    const windows = Math.ceil((this.bits + BLIND_BITS) / W) + 1;
    validateTableBytes(windows * 2 ** (W - 1), this.Point.Fp.BYTES);
    pointWindowSizes.set(point, W);
    this.wnafPrecomputes.delete(point);
  }
  // True when a window size is set: tables themselves are built lazily on first multiply.
  hasWindowSize(point) {
    return getWindowSize(point) !== 1;
  }
};
function mulAddUnsafe(c, points, scalars, allowOversized = false) {
  validatePointCons(c);
  validateMSMPoints(points, c);
  abool2(allowOversized, "allowOversized");
  validateMSMScalars(scalars, c.Fn, allowOversized ? c.Fn.ORDER ** _4n2 : void 0);
  if (points.length !== scalars.length)
    throw new Error("arrays of points and scalars must have equal length");
  const tables = points.map((p) => oddMultiples(p, 4));
  const digits = scalars.map((n) => wnafDigits(n, 4));
  return wnafWalk(c.ZERO, tables, digits);
}
function createField(order, field, isLE2) {
  if (field) {
    if (field.ORDER !== order)
      throw new Error("Field.ORDER must match order: Fp == p, Fn == n");
    validateField(field);
    return field;
  } else {
    return Field(order, { isLE: isLE2 });
  }
}
function createCurveFields(type, CURVE, curveOpts = {}, FpFnLE) {
  if (type !== "weierstrass" && type !== "edwards")
    throw new Error('expected curve type "weierstrass" or "edwards"');
  if (FpFnLE === void 0)
    FpFnLE = type === "edwards";
  if (!CURVE || typeof CURVE !== "object")
    throw new Error(`expected valid ${type} CURVE object`);
  validateObject(curveOpts);
  const _b2 = type === "weierstrass" ? "b" : "d";
  const own = {};
  for (const p of ["p", "n", "h", "Gx", "Gy", "a", _b2]) {
    const val = _getOwnOption(CURVE, p);
    if (val !== void 0)
      own[p] = val;
  }
  for (const p of ["p", "n", "h"]) {
    const val = own[p];
    if (!(isPosBig(val) && val !== _0n3))
      throw new Error(`CURVE.${p} must be positive bigint`);
  }
  const Fp2 = createField(own.p, _getOwnOption(curveOpts, "Fp"), FpFnLE);
  const Fn = createField(own.n, _getOwnOption(curveOpts, "Fn"), FpFnLE);
  for (const p of ["Gx", "Gy", "a", _b2]) {
    if (!Fp2.isValid(own[p]))
      throw new Error(`CURVE.${p} must be valid field element of CURVE.Fp`);
  }
  CURVE = Object.freeze({ ...CURVE, ...own });
  return { CURVE, Fp: Fp2, Fn };
}
function createKeygen(randomSecretKey, getPublicKey) {
  return function keygen(seed) {
    const secretKey = randomSecretKey(seed);
    return { secretKey, publicKey: getPublicKey(secretKey) };
  };
}

// ../../node_modules/@noble/curves/abstract/edwards.js
var _0n4 = /* @__PURE__ */ BigInt(0);
var _1n4 = /* @__PURE__ */ BigInt(1);
var _2n2 = /* @__PURE__ */ BigInt(2);
var _4n3 = /* @__PURE__ */ BigInt(4);
var _8n2 = /* @__PURE__ */ BigInt(8);
function isEdValidXY(Fp2, CURVE, x2, y) {
  const x22 = Fp2.sqr(x2);
  const y2 = Fp2.sqr(y);
  const left = Fp2.add(Fp2.mul(CURVE.a, x22), y2);
  const right = Fp2.add(Fp2.ONE, Fp2.mul(CURVE.d, Fp2.mul(x22, y2)));
  return Fp2.eql(left, right);
}
function edwards(params, extraOpts = {}) {
  validateObject(extraOpts, {}, { FpFnLE: "boolean" }, "extraOpts");
  const opts = extraOpts;
  const validated = createCurveFields("edwards", params, opts, _getOwnOption(opts, "FpFnLE"));
  const { Fp: Fp2, Fn } = validated;
  let CURVE = validated.CURVE;
  const { h: cofactor } = CURVE;
  if (FpLegendre(Fp2, CURVE.a) !== 1)
    throw new Error("edwards: CURVE.a must be a square in Fp for complete addition formulas");
  if (FpLegendre(Fp2, CURVE.d) !== -1)
    throw new Error("edwards: CURVE.d must be a non-square in Fp for complete addition formulas");
  validateObject(opts, {}, { uvRatio: "function", randomBytes: "function" });
  const randomBytes4 = _getOwnOption(opts, "randomBytes") ?? randomBytes3;
  const uvRatioOpt = _getOwnOption(opts, "uvRatio");
  const MASK = _2n2 << BigInt(Fp2.BYTES * 8) - _1n4;
  if (!Fp2.isLE)
    throw new RangeError("edwards: Fp must be little-endian");
  if (Fp2.ORDER >= MASK >> _1n4)
    throw new RangeError("edwards: Fp needs a spare top bit for the sign of x, use wider Fp");
  function isOdd(n) {
    if (!Fp2.isOdd)
      throw new Error("Field does not have .isOdd()");
    return Fp2.isOdd(n);
  }
  const uvRatio2 = uvRatioOpt === void 0 ? (u, v) => {
    try {
      return { isValid: true, value: Fp2.sqrt(Fp2.div(u, v)) };
    } catch (e) {
      return { isValid: false, value: _0n4 };
    }
  } : uvRatioOpt;
  if (!isEdValidXY(Fp2, CURVE, CURVE.Gx, CURVE.Gy))
    throw new Error("bad curve params: generator point");
  const mulA = Fp2.eql(CURVE.a, Fp2.neg(Fp2.ONE)) ? (x2) => Fp2.neg(x2) : Fp2.eql(CURVE.a, Fp2.ONE) ? (x2) => x2 : (x2) => Fp2.mul(CURVE.a, x2);
  function acoord(title, n, banZero = false) {
    const min = banZero ? _1n4 : _0n4;
    aInRange("coordinate " + title, n, min, Fp2.ORDER);
    return n;
  }
  function aedpoint(other) {
    if (!(other instanceof Point))
      throw new Error("EdwardsPoint expected");
  }
  class Point {
    static BASE = new Point(CURVE.Gx, CURVE.Gy, Fp2.ONE, Fp2.mul(CURVE.Gx, CURVE.Gy));
    static ZERO = new Point(Fp2.ZERO, Fp2.ONE, Fp2.ONE, Fp2.ZERO);
    static Fp = Fp2;
    static Fn = Fn;
    X;
    Y;
    Z;
    T;
    constructor(X, Y, Z, T) {
      this.X = acoord("x", X);
      this.Y = acoord("y", Y);
      this.Z = acoord("z", Z, true);
      this.T = acoord("t", T);
      Object.freeze(this);
    }
    static CURVE() {
      return CURVE;
    }
    /**
     * Create one extended Edwards point from affine coordinates.
     * Does NOT validate that the point is on-curve or torsion-free.
     * Use `.assertValidity()` on adversarial inputs.
     */
    static fromAffine(p) {
      if (p instanceof Point)
        throw new Error("extended point not allowed");
      const { x: x2, y } = p || {};
      acoord("x", x2);
      acoord("y", y);
      return new Point(x2, y, Fp2.ONE, Fp2.mul(x2, y));
    }
    // Uses algo from RFC8032 5.1.3.
    static fromBytes(bytes, zip215 = false) {
      const len = Fp2.BYTES;
      const { a, d } = CURVE;
      bytes = copyBytes2(abytes3(bytes, len, "point"));
      abool2(zip215, "zip215");
      const normed = copyBytes2(bytes);
      const lastByte = bytes[len - 1];
      normed[len - 1] = lastByte & ~128;
      const y = bytesToNumberLE(normed);
      const max2 = zip215 ? MASK : Fp2.ORDER;
      aInRange("point.y", y, _0n4, max2);
      const y2 = Fp2.sqr(y);
      const u = Fp2.sub(y2, Fp2.ONE);
      const v = Fp2.sub(Fp2.mulN(d, y2), a);
      let { isValid, value: x2 } = uvRatio2(u, v);
      if (!isValid)
        throw new RangeError("bad point: invalid y coordinate");
      const isXOdd = isOdd(x2);
      const isLastByteOdd = (lastByte & 128) !== 0;
      if (!zip215 && Fp2.is0(x2) && isLastByteOdd)
        throw new RangeError("bad point: x=0 and x_0=1");
      if (isLastByteOdd !== isXOdd)
        x2 = Fp2.neg(x2);
      return Point.fromAffine({ x: x2, y: zip215 ? Fp2.create(y) : y });
    }
    static fromHex(hex, zip215 = false) {
      return Point.fromBytes(hexToBytes2(hex), zip215);
    }
    get x() {
      return this.toAffine().x;
    }
    get y() {
      return this.toAffine().y;
    }
    precompute(windowSize = 6, isLazy = true) {
      abool2(isLazy, "isLazy");
      wnaf.setWindowSize(this, windowSize);
      if (!isLazy)
        this.multiply(_2n2);
      return this;
    }
    // Useful in fromAffine() - not for fromBytes(), which always created valid points.
    assertValidity() {
      const p = this;
      const { a, d } = CURVE;
      if (p.is0())
        throw new RangeError("bad point: ZERO");
      const { X, Y, Z, T } = p;
      const X2 = Fp2.sqr(X);
      const Y2 = Fp2.sqr(Y);
      const Z2 = Fp2.sqr(Z);
      const Z4 = Fp2.sqr(Z2);
      const aX2 = Fp2.mul(X2, a);
      const left = Fp2.mul(Fp2.add(aX2, Y2), Z2);
      const right = Fp2.add(Z4, Fp2.mul(d, Fp2.mul(X2, Y2)));
      if (!Fp2.eql(left, right))
        throw new RangeError("bad point: equation left != right (1)");
      const XY = Fp2.mul(X, Y);
      const ZT = Fp2.mul(Z, T);
      if (!Fp2.eql(XY, ZT))
        throw new RangeError("bad point: equation left != right (2)");
    }
    // Compare one point to another.
    equals(other) {
      aedpoint(other);
      const { X: X1, Y: Y1, Z: Z1 } = this;
      const { X: X2, Y: Y2, Z: Z2 } = other;
      const X1Z2 = Fp2.mul(X1, Z2);
      const X2Z1 = Fp2.mul(X2, Z1);
      const Y1Z2 = Fp2.mul(Y1, Z2);
      const Y2Z1 = Fp2.mul(Y2, Z1);
      return Fp2.eql(X1Z2, X2Z1) && Fp2.eql(Y1Z2, Y2Z1);
    }
    is0() {
      return this.equals(Point.ZERO);
    }
    negate() {
      return new Point(Fp2.neg(this.X), this.Y, this.Z, Fp2.neg(this.T));
    }
    // Fast algo for doubling Extended Point.
    // https://hyperelliptic.org/EFD/g1p/auto-twisted-extended.html#doubling-dbl-2008-hwcd
    // Cost: 4M + 4S + 1*a + 6add + 1*2.
    double() {
      const { X: X1, Y: Y1, Z: Z1 } = this;
      const A = Fp2.sqr(X1);
      const B = Fp2.sqr(Y1);
      const C = Fp2.mul(Fp2.sqr(Z1), _2n2);
      const D = mulA(A);
      const x1y1 = Fp2.addN(X1, Y1);
      const E = Fp2.sub(Fp2.subN(Fp2.sqr(x1y1), A), B);
      const G = Fp2.addN(D, B);
      const F = Fp2.subN(G, C);
      const H = Fp2.subN(D, B);
      const X3 = Fp2.mul(E, F);
      const Y3 = Fp2.mul(G, H);
      const T3 = Fp2.mul(E, H);
      const Z3 = Fp2.mul(F, G);
      return new Point(X3, Y3, Z3, T3);
    }
    // Fast algo for adding 2 Extended Points.
    // https://hyperelliptic.org/EFD/g1p/auto-twisted-extended.html#addition-add-2008-hwcd
    // Cost: 9M + 1*a + 1*d + 7add.
    add(other) {
      aedpoint(other);
      const { d } = CURVE;
      const { X: X1, Y: Y1, Z: Z1, T: T1 } = this;
      const { X: X2, Y: Y2, Z: Z2, T: T2 } = other;
      const A = Fp2.mul(X1, X2);
      const B = Fp2.mul(Y1, Y2);
      const C = Fp2.mul(Fp2.mulN(T1, d), T2);
      const D = Fp2.mul(Z1, Z2);
      const E = Fp2.sub(Fp2.subN(Fp2.mulN(Fp2.addN(X1, Y1), Fp2.addN(X2, Y2)), A), B);
      const F = Fp2.subN(D, C);
      const G = Fp2.addN(D, C);
      const H = Fp2.sub(B, mulA(A));
      const X3 = Fp2.mul(E, F);
      const Y3 = Fp2.mul(G, H);
      const T3 = Fp2.mul(E, H);
      const Z3 = Fp2.mul(F, G);
      return new Point(X3, Y3, Z3, T3);
    }
    subtract(other) {
      aedpoint(other);
      return this.add(other.negate());
    }
    // Constant-time multiplication.
    multiply(scalar) {
      if (!Fn.isValidNot0(scalar))
        throw new RangeError("invalid scalar: expected 1 <= sc < curve.n");
      const { p, f } = wnaf.mulSecret(this, scalar, cofactor, normalize);
      return normalize([p, f])[0];
    }
    // Non-constant-time multiplication. Uses double-and-add algorithm.
    // It's faster, but should only be used when you don't care about
    // an exposed private key e.g. sig verification.
    // Keeps the same subgroup-scalar contract: 0 is allowed for public-scalar callers, but
    // n and larger values are rejected instead of being reduced mod n to the identity point.
    multiplyUnsafe(scalar) {
      if (!Fn.isValid(scalar))
        throw new RangeError("invalid scalar: expected 0 <= sc < curve.n");
      if (scalar === _0n4)
        return Point.ZERO;
      if (this.is0() || scalar === _1n4)
        return this;
      return wnaf.mulUnsafe(this, scalar, normalize);
    }
    // Checks if point is of small order.
    // If you add something to small order point, you will have "dirty"
    // point with torsion component.
    // Clears cofactor and checks if the result is 0.
    isSmallOrder() {
      return this.clearCofactor().is0();
    }
    // Multiplies point by curve order and checks if the result is 0.
    // Returns `false` is the point is dirty.
    isTorsionFree() {
      return wnaf.mulUnsafe(this, CURVE.n).is0();
    }
    // Converts Extended point to default (x, y) coordinates.
    // Can accept precomputed Z^-1 - for example, from invertBatch.
    toAffine(invertedZ) {
      const p = this;
      let iz = invertedZ;
      if (iz != null && typeof iz !== "bigint")
        throw new TypeError('"invertedZ" expected bigint, got type=' + typeof iz);
      const { X, Y, Z } = p;
      const is0 = p.is0();
      if (iz == null)
        iz = is0 ? Fp2.create(_8n2) : Fp2.inv(Z);
      const x2 = Fp2.mul(X, iz);
      const y = Fp2.mul(Y, iz);
      const zz = Fp2.mul(Z, iz);
      if (is0)
        return { x: Fp2.ZERO, y: Fp2.ONE };
      if (!Fp2.eql(zz, Fp2.ONE))
        throw new Error("invZ was invalid");
      return { x: x2, y };
    }
    clearCofactor() {
      if (cofactor === _1n4)
        return this;
      if (cofactor === _2n2)
        return this.double();
      if (cofactor === _4n3)
        return this.double().double();
      if (cofactor === _8n2)
        return this.double().double().double();
      return this.multiplyUnsafe(cofactor);
    }
    toBytes() {
      const { x: x2, y } = this.toAffine();
      const bytes = Fp2.toBytes(y);
      bytes[bytes.length - 1] |= isOdd(x2) ? 128 : 0;
      return bytes;
    }
    toHex() {
      return bytesToHex2(this.toBytes());
    }
    toString() {
      return `<Point ${this.is0() ? "ZERO" : this.toHex()}>`;
    }
  }
  const normalize = (points) => normalizeZ(Point, points);
  const wnaf = new ScalarMultiplier(Point, randomBytes4);
  if (wnaf.bits >= 6)
    Point.BASE.precompute(6);
  Object.freeze(Point.prototype);
  Object.freeze(Point);
  return Point;
}
function eddsa(Point, cHash, eddsaOpts = {}) {
  validatePointCons(Point);
  if (typeof cHash !== "function")
    throw new Error('"hash" function param is required');
  const hash = cHash;
  const opts = eddsaOpts;
  validateObject(opts, {}, {
    adjustScalarBytes: "function",
    randomBytes: "function",
    domain: "function",
    prehash: "function",
    zip215: "boolean",
    mapToCurve: "function",
    toMontgomery: "function",
    toMontgomerySecret: "function"
  });
  const prehash = _getOwnOption(opts, "prehash");
  const { BASE, Fp: Fp2, Fn } = Point;
  if (!Fn.isLE)
    throw new RangeError("eddsa: Fn must be little-endian");
  const outputLen = hash.outputLen;
  const expectedLen = 2 * Fp2.BYTES;
  if (outputLen !== void 0) {
    asafenumber(outputLen, "hash.outputLen");
    if (outputLen !== expectedLen)
      throw new Error(`hash.outputLen must be ${expectedLen}, got ${outputLen}`);
  }
  const randomBytes4 = _getOwnOption(opts, "randomBytes") ?? randomBytes3;
  const toMontgomery2 = _getOwnOption(opts, "toMontgomery");
  const toMontgomerySecret2 = _getOwnOption(opts, "toMontgomerySecret");
  const adjustScalarBytesOpt = _getOwnOption(opts, "adjustScalarBytes");
  const adjustScalarBytes2 = adjustScalarBytesOpt === void 0 ? (bytes) => bytes : adjustScalarBytesOpt;
  const domainOpt = _getOwnOption(opts, "domain");
  const domain = domainOpt === void 0 ? (data, ctx, phflag) => {
    abool2(phflag, "phflag");
    if (ctx.length || phflag)
      throw new Error("Contexts/pre-hash are not supported");
    return data;
  } : domainOpt;
  function modN_LE(hash2) {
    return Fn.create(bytesToNumberLE(hash2));
  }
  function getPrivateScalar(key) {
    const len = lengths.secretKey;
    abytes3(key, lengths.secretKey, "secretKey");
    const hashed = abytes3(hash(key), 2 * len, "hashedSecretKey");
    const head = adjustScalarBytes2(hashed.slice(0, len));
    const prefix = hashed.slice(len, 2 * len);
    const scalar = modN_LE(head);
    return { head, prefix, scalar };
  }
  function getExtendedPublicKey(secretKey) {
    const { head, prefix, scalar } = getPrivateScalar(secretKey);
    const point = BASE.multiply(scalar);
    const pointBytes = point.toBytes();
    return { head, prefix, scalar, point, pointBytes };
  }
  function getPublicKey(secretKey) {
    return getExtendedPublicKey(secretKey).pointBytes;
  }
  function hashDomainToScalar(context = Uint8Array.of(), ...msgs) {
    const msg = concatBytes2(...msgs);
    return modN_LE(hash(domain(msg, abytes3(context, void 0, "context"), !!prehash)));
  }
  function sign2(msg, secretKey, options = {}) {
    validateObject(options, {}, {}, "options");
    msg = copyBytes2(abytes3(msg, void 0, "message"));
    let context = _getOwnOption(options, "context");
    if (context !== void 0)
      context = copyBytes2(abytes3(context, void 0, "context"));
    if (prehash)
      msg = prehash(msg);
    const { prefix, scalar, pointBytes } = getExtendedPublicKey(secretKey);
    const r = hashDomainToScalar(context, prefix, msg);
    const R = BASE.multiply(r).toBytes();
    const k = hashDomainToScalar(context, R, pointBytes, msg);
    const s = Fn.create(r + k * scalar);
    if (!Fn.isValid(s))
      throw new Error("sign failed: invalid s");
    const rs = concatBytes2(R, Fn.toBytes(s));
    return abytes3(rs, lengths.signature, "result");
  }
  const verifyOpts = {
    zip215: _getOwnOption(opts, "zip215")
  };
  function verify(sig, msg, publicKey, options = verifyOpts) {
    validateObject(options);
    const context = _getOwnOption(options, "context");
    const zip215Option = _getOwnOption(options, "zip215");
    const zip215 = zip215Option === void 0 ? !!verifyOpts.zip215 : zip215Option;
    const len = lengths.signature;
    sig = copyBytes2(abytes3(sig, len, "signature"));
    msg = abytes3(msg, void 0, "message");
    publicKey = copyBytes2(abytes3(publicKey, lengths.publicKey, "publicKey"));
    if (zip215 !== void 0)
      abool2(zip215, "zip215");
    domain(Uint8Array.of(), context === void 0 ? Uint8Array.of() : abytes3(context, void 0, "context"), !!prehash);
    if (prehash)
      msg = prehash(msg);
    const mid = len / 2;
    const r = sig.subarray(0, mid);
    const s = bytesToNumberLE(sig.subarray(mid, len));
    let A, R, SB;
    try {
      A = Point.fromBytes(publicKey, zip215);
      R = Point.fromBytes(r, zip215);
      SB = BASE.multiplyUnsafe(s);
    } catch (error) {
      return false;
    }
    if (!zip215 && A.isSmallOrder())
      return false;
    const k = hashDomainToScalar(context, r, publicKey, msg);
    const RkA = R.add(A.multiplyUnsafe(k));
    return RkA.subtract(SB).clearCofactor().is0();
  }
  const _size = Fp2.BYTES;
  const lengths = {
    secretKey: _size,
    publicKey: _size,
    signature: 2 * _size,
    seed: _size
  };
  function randomSecretKey(seed) {
    seed = seed === void 0 ? randomBytes4(lengths.seed) : seed;
    return abytes3(seed, lengths.seed, "seed");
  }
  function isValidSecretKey(key) {
    return isBytes3(key) && key.length === lengths.secretKey;
  }
  function isValidPublicKey(key, zip215) {
    if (zip215 !== void 0)
      abool2(zip215, "zip215");
    try {
      return !!Point.fromBytes(key, zip215 === void 0 ? verifyOpts.zip215 : zip215);
    } catch (error) {
      return false;
    }
  }
  const utils = {
    getExtendedPublicKey,
    randomSecretKey,
    isValidSecretKey,
    isValidPublicKey,
    /** Converts an Edwards public key to a companion Montgomery public key. */
    toMontgomery(publicKey) {
      if (toMontgomery2 === void 0)
        throw new Error("Montgomery conversion is not supported for this curve");
      return toMontgomery2(Point.fromBytes(publicKey));
    },
    toMontgomerySecret(secretKey) {
      if (toMontgomerySecret2 === void 0)
        throw new Error("Montgomery conversion is not supported for this curve");
      return toMontgomerySecret2(secretKey);
    }
  };
  Object.freeze(lengths);
  Object.freeze(utils);
  return Object.freeze({
    keygen: createKeygen(randomSecretKey, getPublicKey),
    getPublicKey,
    sign: sign2,
    verify,
    utils,
    Point,
    lengths
  });
}

// ../../node_modules/@noble/curves/ed25519.js
var _1n5 = /* @__PURE__ */ BigInt(1);
var _2n3 = /* @__PURE__ */ BigInt(2);
var _5n2 = /* @__PURE__ */ BigInt(5);
var _8n3 = /* @__PURE__ */ BigInt(8);
var ed25519_CURVE_p = /* @__PURE__ */ BigInt("0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed");
var ed25519_CURVE = /* @__PURE__ */ (() => ({
  p: ed25519_CURVE_p,
  n: BigInt("0x1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed"),
  h: _8n3,
  a: BigInt("0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffec"),
  d: BigInt("0x52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3"),
  Gx: BigInt("0x216936d3cd6e53fec0a4e231fdd6dc5c692cc7609525a7b2c9562d608f25d51a"),
  Gy: BigInt("0x6666666666666666666666666666666666666666666666666666666666666658")
}))();
function ed25519_pow_2_252_3(x2) {
  const _10n = BigInt(10), _20n = BigInt(20), _40n = BigInt(40), _80n = BigInt(80);
  const P = ed25519_CURVE_p;
  const x22 = x2 * x2 % P;
  const b2 = x22 * x2 % P;
  const b4 = pow2(b2, _2n3, P) * b2 % P;
  const b5 = pow2(b4, _1n5, P) * x2 % P;
  const b10 = pow2(b5, _5n2, P) * b5 % P;
  const b20 = pow2(b10, _10n, P) * b10 % P;
  const b40 = pow2(b20, _20n, P) * b20 % P;
  const b80 = pow2(b40, _40n, P) * b40 % P;
  const b160 = pow2(b80, _80n, P) * b80 % P;
  const b240 = pow2(b160, _80n, P) * b80 % P;
  const b250 = pow2(b240, _10n, P) * b10 % P;
  const pow_p_5_8 = pow2(b250, _2n3, P) * x2 % P;
  return { pow_p_5_8, b2 };
}
function adjustScalarBytes(bytes) {
  bytes[0] &= 248;
  bytes[31] &= 127;
  bytes[31] |= 64;
  return bytes;
}
var ED25519_SQRT_M1 = /* @__PURE__ */ BigInt("19681161376707505956807079304988542015446066515923890162744021073123829784752");
function uvRatio(u, v) {
  const P = ed25519_CURVE_p;
  const v3 = mod(v * v * v, P);
  const v7 = mod(v3 * v3 * v, P);
  const pow3 = ed25519_pow_2_252_3(u * v7).pow_p_5_8;
  let x2 = mod(u * v3 * pow3, P);
  const vx2 = mod(v * x2 * x2, P);
  const root1 = x2;
  const root2 = mod(x2 * ED25519_SQRT_M1, P);
  const useRoot1 = vx2 === u;
  const useRoot2 = vx2 === mod(-u, P);
  const noRoot = vx2 === mod(-u * ED25519_SQRT_M1, P);
  if (useRoot1)
    x2 = root1;
  if (useRoot2 || noRoot)
    x2 = root2;
  if (isNegativeLE(x2, P))
    x2 = mod(-x2, P);
  return { isValid: useRoot1 || useRoot2, value: x2 };
}
var ed25519_Point = /* @__PURE__ */ edwards(ed25519_CURVE, { uvRatio });
var Fp = /* @__PURE__ */ (() => ed25519_Point.Fp)();
function toMontgomery(point) {
  const { y } = point;
  return Fp.toBytes(Fp.div(_1n5 + y, _1n5 - y));
}
function toMontgomerySecret(secretKey) {
  const size = ed25519_Point.Fp.BYTES;
  abytes(secretKey, size);
  return adjustScalarBytes(sha512(secretKey.subarray(0, size))).slice(0, size);
}
function ed(opts) {
  return eddsa(ed25519_Point, sha512, Object.assign({ adjustScalarBytes, toMontgomery, toMontgomerySecret, zip215: true }, opts));
}
var ed25519 = /* @__PURE__ */ ed({});

// src/watch/signature.ts
var CONTEXT = toUtf8("tickwarden result 1\n");
var KEY_AT = 4;
var SIGNATURE_AT = KEY_AT + 32;
var SIGNATURE_RECORD_BYTES = SIGNATURE_AT + 64;
function checkSignature(replay, publicKeys) {
  if (!replay.seal) return "missing";
  const { log, record, result } = replay.seal;
  const { buildSha256 } = replay.header;
  const build = buildSha256 ? hexToBytes(buildSha256) : new Uint8Array(32);
  const [revision, key] = [record.subarray(0, KEY_AT), record.subarray(KEY_AT, SIGNATURE_AT)];
  const message = concat([CONTEXT, sha256(log), build, revision, result]);
  if (!ed25519.verify(record.subarray(SIGNATURE_AT), message, key, { zip215: false })) {
    return "altered";
  }
  return publicKeys.some((it) => it.toLowerCase() === toHex(key)) ? "trusted" : "unknown_signer";
}

// src/watch/replay.ts
var MAGIC = toUtf8("TWRPL\n");
var VERSION2 = 1;
var PREAMBLE_BYTES = MAGIC.length + 2;
var RECORDS = { header: 1, chunk: 2, result: 3, signature: 4 };
var RECORD_HEAD_BYTES = 6;
var CHECKSUM_BYTES2 = 4;
var MAX_RECORD_BYTES = 512 * 1024;
var MAX_DIVERGENCES = 4096;
function readReplay(bytes) {
  checkPreamble(bytes);
  const reader = new Reader(bytes);
  reader.take(PREAMBLE_BYTES);
  const contents = new Contents();
  while (reader.remaining > 0) {
    const start2 = reader.offset;
    try {
      if (contents.result) throw new RangeError("something follows the result");
      const record = readRecord(reader);
      if (!record) break;
      contents.add(record.kind, record.body, bytes.subarray(0, start2));
    } catch (cause) {
      const message = `The replay is damaged at byte ${start2}: ${messageOf(cause)}.`;
      throw new TickwardenError("replay", message, { cause });
    }
  }
  const { header, log, divergences, result, seal } = contents;
  if (!header) throw cutBeforeHeader();
  return {
    header,
    frames: log.frames,
    events: log.events,
    divergences: [...divergences.values()].sort((a, b) => a.frame - b.frame),
    result,
    seal,
    isComplete: result !== void 0
  };
}
function checkPreamble(bytes) {
  if (bytes.length === 0) throw new TickwardenError("replay", "The file is empty.");
  if (!bytes.subarray(0, MAGIC.length).every((byte, index) => byte === MAGIC[index])) {
    throw new TickwardenError("replay", "This is not a Tickwarden replay (a .twr file).");
  }
  if (bytes.length < PREAMBLE_BYTES) throw cutBeforeHeader();
  const version = new Reader(bytes.subarray(MAGIC.length)).u16();
  if (version === VERSION2) return;
  const cause = version > VERSION2 ? "is from a later release" : "is damaged";
  const message = `The replay ${cause}: its version is ${version}, and only ${VERSION2} is known.`;
  throw new TickwardenError("replay", message);
}
function cutBeforeHeader() {
  return new TickwardenError("replay", "The replay is cut short before the end of its header.");
}
function readRecord(reader) {
  if (reader.remaining < RECORD_HEAD_BYTES) return void 0;
  const head = reader.take(4);
  if (reader.u16() !== (crc32(head) & 65535)) {
    throw new RangeError("a record's length fails its checksum");
  }
  const word = new Reader(head).u32();
  const length = word >>> 8;
  if (length > MAX_RECORD_BYTES) throw new RangeError(`a record claims ${length} bytes`);
  if (reader.remaining < length + CHECKSUM_BYTES2) return void 0;
  const body = reader.take(length);
  if (reader.u32() !== crc32(body)) throw new RangeError("a record fails its checksum");
  return { kind: word & 255, body };
}
var Contents = class {
  log = new Log();
  divergences = /* @__PURE__ */ new Map();
  header;
  result;
  seal;
  #chunks = 0;
  #signed;
  /** `before` is the file up to this record. */
  add(kind, body, before) {
    if (kind === RECORDS.header === (this.header !== void 0)) {
      throw new RangeError("the header must come first, and once");
    }
    if (this.#signed && kind !== RECORDS.result) {
      throw new RangeError("only the result may follow the signature");
    }
    if (kind === RECORDS.header) this.header = readHeader(body);
    else if (kind === RECORDS.chunk) this.#addChunk(body);
    else if (kind === RECORDS.signature) this.#addSignature(body, before);
    else if (kind === RECORDS.result) this.#addResult(body);
  }
  #addSignature(record, log) {
    if (record.length !== SIGNATURE_RECORD_BYTES) {
      throw new RangeError("the signature has the wrong length");
    }
    this.#signed = { log, record };
  }
  #addResult(result) {
    this.result = parseResult(fromUtf8(result));
    this.seal = this.#signed && { ...this.#signed, result };
  }
  #addChunk(body) {
    const chunk = fromBinary(ChunkSchema, body);
    if (chunk.index !== this.#chunks) throw new RangeError(`chunk ${this.#chunks} is missing`);
    this.#chunks += 1;
    this.log.extend(chunk.frames);
    if (this.log.length !== chunk.lastFrame) {
      throw new RangeError(`a chunk ends with frame ${this.log.length}, not ${chunk.lastFrame}`);
    }
    for (const repair of chunk.repairs) this.#addRepair(repair);
  }
  /** A repair is recorded again when it is done, and that record replaces the first. */
  #addRepair({ seat, number, divergedAt, namedAt, repairedAt }) {
    if (this.divergences.size >= MAX_DIVERGENCES) throw new RangeError("it has too many repairs");
    const divergence = { seat, frame: divergedAt, namedAt, repairedAt: repairedAt || void 0 };
    this.divergences.set(`${seat}/${number}`, divergence);
  }
};
function readHeader(body) {
  const header = fromBinary(HeaderSchema, body);
  return {
    matchId: header.matchId,
    game: header.game,
    buildSha256: toHex(header.buildSha256) || void 0,
    setup: setupFrom(header.setup),
    players: header.players,
    metadata: header.metadata,
    createdUnixMs: Number(header.createdUnixMs)
  };
}

// src/watch/keyframes.ts
var FIRST_SPACING = 32;
var OVERHEAD_BYTES = 200;
var Keyframes = class {
  #maxBytes;
  #snapshots = /* @__PURE__ */ new Map();
  #spacing = FIRST_SPACING;
  #bytes = 0;
  constructor(maxBytes) {
    this.#maxBytes = maxBytes;
  }
  get bytes() {
    return this.#bytes;
  }
  /** Saves the game, which stands at `frame`, if a keyframe belongs there. */
  offer(frame, simulation) {
    if (frame % this.#spacing !== 0 || this.#snapshots.has(frame)) return;
    const bytes = simulation.save();
    if (!bytes) return;
    this.#snapshots.set(frame, bytes);
    this.#bytes += bytes.length + OVERHEAD_BYTES;
    while (this.#bytes > this.#maxBytes && this.#snapshots.size > 0) this.#thin();
  }
  atOrBefore(frame) {
    for (let at = frame - frame % this.#spacing; at > 0; at -= this.#spacing) {
      const bytes = this.#snapshots.get(at);
      if (bytes) return { frame: at, bytes };
    }
    return void 0;
  }
  /** Drops all keyframes, and takes no more. */
  disable() {
    this.#snapshots.clear();
    this.#bytes = 0;
    this.#spacing = Infinity;
  }
  #thin() {
    this.#spacing *= 2;
    for (const [frame, bytes] of this.#snapshots) {
      if (frame % this.#spacing === 0) continue;
      this.#snapshots.delete(frame);
      this.#bytes -= bytes.length + OVERHEAD_BYTES;
    }
  }
};

// src/watch/timeline.ts
var DEFAULT_KEYFRAME_BYTES = 32 * 1024 * 1024;
var DEFAULT_BUDGET_MS2 = 8;
var Timeline = class {
  setup;
  #simulation;
  #frames = [];
  #keyframes;
  #camera;
  #clock;
  #frame = 0;
  #position = 0;
  #ending;
  #view;
  /** Throws if the game refuses the setup. */
  constructor(options) {
    this.setup = options.setup;
    this.#simulation = options.simulation;
    this.#keyframes = new Keyframes(options.keyframeBytes ?? DEFAULT_KEYFRAME_BYTES);
    this.#camera = new Camera(() => options.picture(this.#simulation));
    this.#clock = options.clock ?? (() => performance.now());
    start(this.#simulation, this.setup);
    this.append(options.frames ?? []);
  }
  /** The last frame that can be shown. A log runs on past its game's end, so it drops to that. */
  get length() {
    return this.#ending?.frame ?? this.#frames.length;
  }
  /** The frame at which the game stands, which trails `position` during a seek. */
  get frame() {
    return this.#frame;
  }
  /** Where it was last told to go, within `length`. */
  get position() {
    return Math.min(this.#position, this.length);
  }
  get isSeeking() {
    return this.#frame !== Math.ceil(this.position);
  }
  /** How the game ended, while it stands at that frame. */
  get outcome() {
    return this.#ending?.frame === this.#frame ? this.#ending.outcome : void 0;
  }
  /** The memory that keyframes take now. */
  get keyframeBytes() {
    return this.#keyframes.bytes;
  }
  /** Of the state at `frame`, in hex. */
  hash() {
    return toHex(this.#simulation.hash());
  }
  /** Adds frames at the end. Those that it has already are skipped, and a gap throws. */
  append(frames) {
    const held = this.#frames.length + 1 - (frames[0]?.number ?? 1);
    for (const frame of frames.slice(Math.max(held, 0))) {
      const next = this.#frames.length + 1;
      if (frame.number !== next) {
        throw new TickwardenError("usage", `Frame ${next} is next, not ${frame.number}.`);
      }
      this.#frames.push(frame);
    }
  }
  /** Says where to go, in frames: 10.25 is a quarter of the way from frame 10 to 11. */
  seek(position) {
    this.#position = position > 0 ? Math.min(position, this.length) : 0;
  }
  /**
   * Works towards `position`, and says whether it is there. It starts no further frame after
   * `budgetMs`. It throws if the game fails, and then stands at frame 0.
   */
  poll(budgetMs = DEFAULT_BUDGET_MS2) {
    const deadline = this.#clock() + budgetMs;
    this.#jump();
    while (this.isSeeking) {
      this.#step();
      if (this.#clock() >= deadline) break;
    }
    return !this.isSeeking;
  }
  /** The view at `position`. During a seek it is the last one given, if there was one. */
  view() {
    if (!this.isSeeking) {
      this.#view = this.#camera.view(this.#frame, this.position - this.#frame + 1);
    }
    return this.#view;
  }
  /** Loads a keyframe if the way is back, or that is nearer. */
  #jump() {
    if (!this.isSeeking) return;
    const target = Math.ceil(this.position);
    const keyframe = this.#keyframes.atOrBefore(Math.max(target - 1, 0));
    if (target > this.#frame && (keyframe?.frame ?? 0) <= this.#frame) return;
    this.#frame = restore(this.#simulation, this.setup, keyframe);
    if (keyframe && this.#frame === 0) this.#keyframes.disable();
  }
  #step() {
    const frame = this.#frames[this.#frame];
    if (!frame) return;
    if (frame.number === Math.ceil(this.position)) this.#camera.shoot(this.#frame);
    try {
      const outcome = step(this.#simulation, frame);
      this.#frame = frame.number;
      if (outcome) this.#ending = { frame: frame.number, outcome };
      else this.#keyframes.offer(frame.number, this.#simulation);
    } catch (thrown) {
      this.#position = this.#frame = restore(this.#simulation, this.setup);
      throw thrown;
    }
  }
};

// src/watch/feed-reader.ts
var ASK_EVERY_MS2 = 500;
var CONNECT_TIMEOUT_MS2 = 2e4;
var RECONNECT_TIMEOUT_MS = 12e4;
var SEGMENTS_KEY = /^[A-Za-z0-9]{1,64}$/;
var FeedReader = class {
  log = new Log();
  status = "connecting";
  setup;
  delaySeconds;
  beginsInSeconds = 0;
  horizon = 0;
  result;
  error;
  /** Opens the route that a CDN may cache. While there is none, requests show the pass. */
  segmentsKey;
  #heardAt;
  constructor(now) {
    this.#heardAt = now;
  }
  answered(answer, now) {
    if (this.segmentsKey !== void 0 && (answer.status === 401 || answer.status === 404)) {
      this.segmentsKey = void 0;
      return 0;
    }
    if (answer.status === 401 || answer.status === 404 || answer.status === 410) {
      const message = `The center does not show this match: ${describeRefusal(answer)}.`;
      this.fail(new TickwardenError("ticket", message));
      return void 0;
    }
    if (answer.status !== 200) {
      const message = `The center answered ${describeRefusal(answer)}.`;
      return this.unanswered(new TickwardenError("unreachable", message), now);
    }
    this.#heardAt = now;
    try {
      return this.#take(fromBinary(FeedSchema, answer.body));
    } catch (cause) {
      this.fail(asError(cause, "protocol", "The center's feed is malformed"));
      return void 0;
    }
  }
  unanswered(error, now) {
    const wasAnswered = this.delaySeconds !== void 0;
    if (now - this.#heardAt >= (wasAnswered ? RECONNECT_TIMEOUT_MS : CONNECT_TIMEOUT_MS2)) {
      this.fail(error);
      return void 0;
    }
    if (wasAnswered) this.status = "reconnecting";
    return ASK_EVERY_MS2;
  }
  fail(error) {
    this.status = "failed";
    this.error = error;
  }
  #take(feed) {
    const { setup, delayS, frames, horizon, end, segmentsKey } = feed;
    if (setup || frames.length > 0) this.setup ??= setupFrom(setup);
    [this.delaySeconds, this.beginsInSeconds] = [delayS, feed.beginsInS];
    if (SEGMENTS_KEY.test(segmentsKey)) this.segmentsKey = segmentsKey;
    this.horizon = end.case === void 0 ? Math.max(this.horizon, horizon) : horizon;
    this.log.extend(frames);
    this.status = "following";
    if (this.log.length < this.horizon) return frames.length > 0 ? 0 : ASK_EVERY_MS2;
    if (end.case === void 0) return ASK_EVERY_MS2;
    if (end.case === "resultJson") this.result = parseResult(end.value);
    this.status = this.result ? "finished" : "cancelled";
    return void 0;
  }
};

// src/watch/spectator.ts
var MAX_FEED_BYTES = 1024 * 1024;
var IDLE_TIMEOUT_MS2 = 1e4;
var Spectator = class {
  ticket;
  #pass;
  #centers;
  #options;
  #reader = new FeedReader(performance.now());
  #abort = new AbortController();
  #timer;
  /** Each one turns to the next center. */
  #failures = 0;
  /** Begins at once. It throws if the ticket is not a spectator's. */
  constructor(ticket, options = {}) {
    ({ ticket: this.ticket, pass: this.#pass } = openSpectatorTicket(ticket));
    this.#options = options;
    this.#centers = options.centers ?? this.ticket.centers;
    if (this.#centers.length === 0) {
      throw new TickwardenError("ticket", "The ticket names no center, and none was given.");
    }
    void this.#ask();
  }
  get status() {
    return this.#reader.status;
  }
  get setup() {
    return this.#reader.setup;
  }
  /** All so far, from frame 1. The array grows in place. */
  get frames() {
    return this.#reader.log.frames;
  }
  /** The events of those frames. */
  get events() {
    return this.#reader.log.events;
  }
  /** The newest frame that may be shown. `frames` is short of it while they download. */
  get horizon() {
    return this.#reader.horizon;
  }
  /** How far behind play the center keeps spectators. */
  get delaySeconds() {
    return this.#reader.delaySeconds;
  }
  /** While the delay holds back the first frame: the least time until it comes. Otherwise 0. */
  get beginsInSeconds() {
    return this.#reader.beginsInSeconds;
  }
  /** Once the status is `finished`. */
  get result() {
    return this.#reader.result;
  }
  /** Once the status is `failed`. */
  get error() {
    return this.#reader.error;
  }
  /** Stops asking. The frames stay. */
  close() {
    this.#reader.status = "closed";
    this.#abort.abort();
    clearTimeout(this.#timer);
  }
  async #ask() {
    const match = encodeURIComponent(this.ticket.matchId);
    const key = this.#reader.segmentsKey;
    const route = key === void 0 ? "watch" : `segments/${key}`;
    const answer = await askCenter({
      center: this.#centers[this.#failures % this.#centers.length] ?? "",
      path: `/v1/matches/${match}/${route}/after/${this.frames.length}`,
      // An `Authorization` header would cost a CORS preflight, and may make a CDN bypass its cache.
      pass: key === void 0 ? this.#pass : void 0,
      maxBytes: MAX_FEED_BYTES,
      idleTimeoutMs: IDLE_TIMEOUT_MS2,
      fetch: this.#options.fetch,
      signal: this.#abort.signal
    }).catch((cause) => asError(cause, "unreachable", "The center did not answer"));
    if (this.#abort.signal.aborted) return;
    const isError = answer instanceof TickwardenError;
    if (isError || answer.status !== 200) this.#failures += 1;
    const wait = isError ? this.#reader.unanswered(answer, performance.now()) : this.#reader.answered(answer, performance.now());
    if (wait !== void 0) this.#timer = setTimeout(() => void this.#ask(), wait);
    this.#options.onChange?.(this);
  }
};
export {
  Build,
  Client,
  Refusal,
  Spectator,
  TickwardenError,
  Timeline,
  checkSignature,
  fetchAssets,
  fetchBuild,
  fetchDrawing,
  hashOf,
  readReplay,
  readSpectatorTicket,
  readTicket,
  ticketKind
};
