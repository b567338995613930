import { DataTexture, FloatType, RGBAFormat, UnsignedByteType } from "three";

const width = 2048;

export const tableShader = `
vec4 rowOf(sampler2D table, int row) {
  return texelFetch(table, min(ivec2(row % ${width}, row / ${width}), textureSize(table, 0) - 1), 0);
}
vec3 fromSrgb(vec3 color) {
  return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}
`;

/** A uniform with four numbers in each row, for a vertex shader to look up. One row alone stands for all. */
export class Table {
  value = new DataTexture();

  /** Rows to fill, with room to spare after them. */
  floats(rows: number): Float32Array {
    return this.rows(rows, FloatType) as Float32Array;
  }

  /** The same, with a row's four bytes as one number. */
  words(rows: number): Int32Array {
    return new Int32Array(this.rows(rows, UnsignedByteType).buffer);
  }

  private rows(count: number, type: typeof FloatType | typeof UnsignedByteType): Float32Array | Uint8Array {
    const [columns, lines] = count > 1 ? [width, Math.ceil(count / width)] : [1, 1];
    const { image } = this.value;
    if (!image.data || image.width !== columns || image.height < lines || image.height > 2 * lines) {
      this.value.dispose();
      const height = Math.floor(lines * 1.2);
      const data = new (type === FloatType ? Float32Array : Uint8Array)(4 * columns * height);
      this.value = new DataTexture(data, columns, height, RGBAFormat, type);
    }
    this.value.needsUpdate = true;
    return this.value.image.data as Float32Array | Uint8Array;
  }
}
