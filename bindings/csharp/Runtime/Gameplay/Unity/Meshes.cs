// Unity's front faces are clockwise in its left-handed axes. For such a face, cross(b - a, c - a) points at the viewer,
// so Deadeye's solid side is the hidden one, and indices are taken as they are.
#if UNITY_5_3_OR_NEWER
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Deadeye.Gameplay
{
    public sealed partial class LevelMesh
    {
        /// <summary>
        /// Builds a mesh from vertices, and three indices for each triangle. With <c>Flat</c> options it is two for each
        /// segment. <c>materials</c> has one for each face, or one for all.
        /// </summary>
        public static Status Create(ReadOnlySpan<Vector3> vertices, ReadOnlySpan<int> indices, MeshOptions options, out LevelMesh created,
            ReadOnlySpan<ushort> materials = default(ReadOnlySpan<ushort>))
        {
            ReadOnlySpan<float> coordinates = MemoryMarshal.Cast<Vector3, float>(vertices);
            return Create(coordinates, MemoryMarshal.Cast<int, uint>(indices), options, out created, materials);
        }

        /// <summary>Builds a mesh in the world's frame, where a transform now shows it, with its scale.</summary>
        public static Status Create(Mesh mesh, Transform transform, out LevelMesh created,
            ReadOnlySpan<ushort> materials = default(ReadOnlySpan<ushort>), MeshOptions options = default(MeshOptions))
        {
            if (transform == null) throw new ArgumentNullException(nameof(transform));
            return Create(mesh, transform.localToWorldMatrix, out created, materials, options);
        }

        /// <summary>
        /// Builds a 3D mesh from Unity's, which must be readable, after moving it by a matrix that may scale, shear and
        /// mirror. <c>materials</c> has one for each sub-mesh, or one for all; when it is empty, a sub-mesh's number is
        /// its material. Faces are numbered through the sub-meshes in turn. A quad is two, and lines and points are none.
        /// </summary>
        public static Status Create(Mesh mesh, Matrix4x4 matrix, out LevelMesh created,
            ReadOnlySpan<ushort> materials = default(ReadOnlySpan<ushort>), MeshOptions options = default(MeshOptions))
        {
            ushort[] ofSubMesh = materials.ToArray();
            RefuseUnusable(mesh, ofSubMesh.Length);
            created = null;
            if (options.Flat) return Status.WrongDimensions;

            Vector3[] vertices = mesh.vertices;
            for (int i = 0; i < vertices.Length; i++) vertices[i] = matrix.MultiplyPoint3x4(vertices[i]);

            var indices = new List<int>();
            var ofFace = new List<ushort>();
            for (int subMesh = 0; subMesh < mesh.subMeshCount; subMesh++)
            {
                AddTriangles(mesh, subMesh, matrix.determinant < 0, indices);
                ushort material = ofSubMesh.Length == 0 ? (ushort)subMesh : ofSubMesh[subMesh % ofSubMesh.Length];
                while (ofFace.Count < indices.Count / 3) ofFace.Add(material);
            }
            return Create(vertices, indices.ToArray(), options, out created, ofFace.ToArray());
        }

        private static void RefuseUnusable(Mesh mesh, int materialCount)
        {
            if (mesh == null) throw new ArgumentNullException(nameof(mesh));
            if (!mesh.isReadable)
            {
                throw new ArgumentException($"The mesh '{mesh.name}' is not readable. Turn on Read/Write in its import settings. " +
                    "If static batching combined it, pass the original asset instead.", nameof(mesh));
            }
            if (materialCount > 1 && materialCount != mesh.subMeshCount)
            {
                throw new ArgumentException($"The mesh '{mesh.name}' has {mesh.subMeshCount} sub-meshes, and not {materialCount}.",
                    "materials");
            }
        }

        /// <summary>A mirror turns faces inside out, which swapping two corners undoes.</summary>
        private static void AddTriangles(Mesh mesh, int subMesh, bool isMirrored, List<int> triangles)
        {
            MeshTopology topology = mesh.GetTopology(subMesh);
            if (topology != MeshTopology.Triangles && topology != MeshTopology.Quads) return;
            int corners = topology == MeshTopology.Quads ? 4 : 3;
            int[] indices = mesh.GetIndices(subMesh);
            for (int first = 0; first + corners <= indices.Length; first += corners)
            {
                for (int second = first + 1; second + 1 < first + corners; second++)
                {
                    triangles.Add(indices[first]);
                    triangles.Add(indices[isMirrored ? second + 1 : second]);
                    triangles.Add(indices[isMirrored ? second : second + 1]);
                }
            }
        }
    }
}
#endif
