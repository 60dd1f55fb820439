// Draws a level in flat colours, one for each material.
import * as three from 'three';
import { materialColour } from './look';
import { isGlass, levelToWorld, type Setup } from './setup';

/** Finding edges takes about a second for each 100,000 faces. */
const mostOutlinedFaces = 50_000;
/** Degrees between two faces at which their edge is drawn. */
const creaseAngle = 25;

/** Shades every other cubic metre, which shows a level's scale. The offset keeps the pattern off faces at whole metres. */
function addChequer(shader: three.WebGLProgramParametersWithUniforms): void {
  const declaration = 'varying vec3 inWorld;\n';
  const place = 'inWorld = (modelMatrix * vec4(position, 1.0)).xyz;';
  const shade = 'diffuseColor.rgb *= 1.0 - 0.08 * mod(dot(floor(inWorld + 0.0137), vec3(1.0)), 2.0);';
  shader.vertexShader = declaration + shader.vertexShader.replace('#include <begin_vertex>', `$&\n${place}`);
  shader.fragmentShader = declaration + shader.fragmentShader.replace('#include <color_fragment>', `$&\n${shade}`);
}

export class LevelModel extends three.Group {
  /** What is above it is not drawn, so that a level with a roof can be seen into. */
  private readonly cutaway = new three.Plane(new three.Vector3(0, 0, -1));
  private readonly surfaces: three.Material[];
  private readonly outline: three.LineSegments;
  private readonly faces: three.Mesh;

  constructor() {
    super();
    const clippingPlanes = [this.cutaway];
    const surface = { vertexColors: true, flatShading: true, side: three.DoubleSide, clippingPlanes };
    // The offset keeps an edge's line in front of its faces.
    const offset = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
    this.surfaces = [
      new three.MeshLambertMaterial({ ...surface, ...offset }),
      new three.MeshLambertMaterial({ ...surface, transparent: true, opacity: 0.16, depthWrite: false }),
    ];
    this.surfaces[0].onBeforeCompile = addChequer;
    this.faces = new three.Mesh(undefined, this.surfaces);
    this.outline = new three.LineSegments(undefined, new three.LineBasicMaterial({ color: '#232b38', clippingPlanes }));
    this.matrixAutoUpdate = false;
    this.add(this.faces, this.outline);
  }

  show(setup: Setup): void {
    const { corners, materials, materialNames } = setup.level;
    const paints = materialNames.map((name, i) => new three.Color(materialColour(name, i)));
    const isClear = materialNames.map(isGlass);
    const colours = new Float32Array(corners.length);
    const opaque: number[] = [];
    const clear: number[] = [];
    for (let corner = 0; corner < 3 * materials.length; corner++) {
      const material = materials[Math.floor(corner / 3)];
      paints[material].toArray(colours, 3 * corner);
      (isClear[material] ? clear : opaque).push(corner);
    }
    const geometry = new three.BufferGeometry().setIndex(opaque.concat(clear));
    geometry.setAttribute('position', new three.BufferAttribute(corners, 3));
    geometry.setAttribute('color', new three.BufferAttribute(colours, 3));
    geometry.addGroup(0, opaque.length, 0);
    geometry.addGroup(opaque.length, clear.length, 1);

    this.faces.geometry.dispose();
    this.faces.geometry = geometry;
    this.outline.geometry.dispose();
    const isOutlined = materials.length <= mostOutlinedFaces;
    this.outline.geometry = isOutlined ? new three.EdgesGeometry(geometry, creaseAngle) : new three.BufferGeometry();
    this.matrix.copy(levelToWorld(setup));
    this.matrixWorldNeedsUpdate = true;
  }

  cutAbove(height: number): void {
    this.cutaway.constant = height;
  }
}
