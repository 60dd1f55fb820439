// Reads a glTF or GLB file with three.js's loader, which is given no way to reach the network.
import * as three from 'three';
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { messageOf } from '../../view';
import { mostLevelBytes, tooLarge, type LevelFiles } from './level-files';
import { facesUnder, type Face } from './three-faces';

/** A fault whose message is written for the user. */
class Refusal extends Error {}

/** The page has no decoders, and `deadeye run` would see only one of a mesh's instances. */
const unreadExtensions = /draco_mesh_compression|meshopt_compression|mesh_gpu_instancing/;

/** Keeps only the names of materials, so that no texture is asked for. */
function geometryOnly({ json }: GLTFParser): GLTFLoaderPlugin {
  const unread = json.extensionsUsed?.find((name: string) => unreadExtensions.test(name));
  if (unread) throw new Refusal(`it uses ${unread}; export it without compression or GPU instances`);
  return {
    name: 'geometry_only',
    loadMaterial: async (index) => new three.MeshBasicMaterial({ name: String(json.materials[index].name ?? '') }),
  };
}

/** Names should be percent-encoded, but not every exporter does that. */
function percentDecoded(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

function fileNamedBy(uri: string, files: File[]): File {
  const name = uri.split(/[/\\]/).at(-1) ?? '';
  const decoded = percentDecoded(name);
  const file = files.find((given) => given.name === decoded || given.name === name);
  if (!file) throw new Refusal(`it needs the file ${decoded}; drop the two together`);
  return file;
}

export async function readGltf({ main, all }: LevelFiles): Promise<Iterable<Face>> {
  let bytes = main.size;
  const objectUrls: string[] = [];
  const manager = new three.LoadingManager().setURLModifier((uri) => {
    if (uri.startsWith('data:')) return uri;
    const buffer = fileNamedBy(uri, all);
    bytes += buffer.size;
    if (bytes > mostLevelBytes) throw new Refusal(tooLarge);
    const url = URL.createObjectURL(buffer);
    objectUrls.push(url);
    return url;
  });
  try {
    const loader = new GLTFLoader(manager).register(geometryOnly);
    const { scene } = await loader.parseAsync(await main.arrayBuffer(), '');
    return scene ? facesUnder(scene) : [];
  } catch (error) {
    if (error instanceof Refusal) throw error;
    // The loader's own words may quote a whole embedded buffer.
    throw new Error(`it is cut short, or is not valid glTF 2 (${messageOf(error).slice(0, 120)})`);
  } finally {
    objectUrls.forEach((url) => URL.revokeObjectURL(url));
  }
}
