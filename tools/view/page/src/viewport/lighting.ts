// A sun that casts shadows, and a studio around the scene for all other light.
import {
  type Camera,
  DataTexture,
  DataUtils,
  DirectionalLight,
  EquirectangularReflectionMapping,
  HalfFloatType,
  LinearFilter,
  RGBAFormat,
  type Scene,
  Vector3,
} from "three";
import type { ViewUniforms } from "./shading";

const shadowSize = 2048;

/** For a camera that looks along Y: a cool sky, a dim floor, a fill from the right and a rim from behind. */
function studio(): DataTexture {
  const [width, height] = [128, 64];
  const lamps = [
    { toward: new Vector3(1, -0.5, 0.35).normalize(), color: new Vector3(0.9, 1, 1.2) },
    { toward: new Vector3(0.3, 1, 0.6).normalize(), color: new Vector3(1.3, 1.3, 1.4) },
  ];
  const texels = new Uint16Array(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    const [around, up] = [
      (((i % width) + 0.5) / width - 0.5) * 2 * Math.PI,
      ((Math.floor(i / width) + 0.5) / height - 0.5) * Math.PI,
    ];
    const direction = new Vector3(
      Math.cos(up) * Math.cos(around),
      Math.sin(up),
      Math.cos(up) * Math.sin(around),
    );
    const light = new Vector3(0.17, 0.16, 0.155).lerp(
      new Vector3(0.42, 0.46, 0.54),
      0.5 + 0.5 * Math.tanh(3 * direction.z),
    );
    for (const { toward, color } of lamps)
      light.addScaledVector(color, 0.5 + 0.5 * Math.tanh(25 * (direction.dot(toward) - 0.88)));
    texels.set([...light, 1].map(DataUtils.toHalfFloat), 4 * i);
  }
  const texture = new DataTexture(
    texels,
    width,
    height,
    RGBAFormat,
    HalfFloatType,
    EquirectangularReflectionMapping,
  );
  texture.magFilter = texture.minFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

export class Lighting {
  private readonly sun = new DirectionalLight(0xfff1dc, 2.3);
  private readonly toSun = new Vector3();

  constructor(
    private readonly scene: Scene,
    private readonly view: ViewUniforms,
  ) {
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(shadowSize);
    this.sun.shadow.camera.up.set(0, 0, 1);
    scene.add(this.sun, this.sun.target);
    scene.environment = studio();
    this.face(new Vector3(0, 1, 0));
  }

  /** Puts the sun over the left shoulder of a camera that looks this way, as in the previews. */
  face(forward: Vector3): void {
    const turn = Math.atan2(-forward.x, forward.y);
    this.toSun
      .set(-0.62, -0.42, 1)
      .normalize()
      .applyAxisAngle(new Vector3(0, 0, 1), turn);
    this.scene.environmentRotation.set(0, 0, turn);
  }

  /** Spends the shadow map on what the camera sees. `depth` reaches all that may cast a shadow there. */
  follow(camera: Camera, target: Vector3, reach: number, depth: number): void {
    // In steps of whole texels, so that shadows do not crawl as the camera moves.
    const radius = 1.25 ** Math.ceil(Math.log(reach) / Math.log(1.25));
    const texel = (2 * radius) / shadowSize;
    const right = new Vector3(0, 0, 1).cross(this.toSun).normalize();
    const center = this.sun.target.position.copy(target);
    for (const axis of [right, this.toSun.clone().cross(right)])
      center.addScaledVector(axis, -(center.dot(axis) % texel));
    this.sun.position.copy(center).addScaledVector(this.toSun, radius + depth);
    const { shadow } = this.sun;
    Object.assign(shadow.camera, {
      left: -radius,
      right: radius,
      top: radius,
      bottom: -radius,
      near: 0,
      far: 3 * (radius + depth),
    });
    shadow.camera.updateProjectionMatrix();
    this.sun.updateMatrixWorld();
    this.sun.target.updateMatrixWorld();
    shadow.updateMatrices(this.sun);
    this.view.viewToShadow.value.multiplyMatrices(shadow.matrix, camera.matrixWorld);
    this.view.shadowTexel.value = texel;
  }
}
