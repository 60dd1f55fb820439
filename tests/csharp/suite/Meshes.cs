using System;
using System.Linq;
using Deadeye.Gameplay;
using UnityEngine;

[Tests]
static class Meshes
{
    /// <summary>
    /// A unit cube whose faces are clockwise from outside, as Unity draws them. Sub-mesh 0 is the side towards -z, as
    /// triangles; 1 is a line; and 2 is the other sides, as quads.
    /// </summary>
    internal static Mesh Cube()
    {
        var mesh = new Mesh { name = "Crate", subMeshCount = 3 };
        mesh.vertices = Enumerable.Range(0, 8).Select(i => new Vector3(i % 2 - 0.5f, i / 2 % 2 - 0.5f, i / 4 - 0.5f)).ToArray();
        // Seen from -z, x is to the right and y is up: lower left, upper left, upper right.
        mesh.SetIndices(new[] { 0, 2, 3, 0, 3, 1 }, MeshTopology.Triangles, 0);
        mesh.SetIndices(new[] { 0, 7 }, MeshTopology.Lines, 1);
        mesh.SetIndices(new[] { 5, 7, 6, 4, 4, 6, 2, 0, 1, 3, 7, 5, 2, 6, 7, 3, 4, 0, 1, 5 }, MeshTopology.Quads, 2);
        return mesh;
    }

    /// <summary>Of a ray along z, from 0 to 20, with the cube at z = 10.</summary>
    static Contact FirstContact(Vector3 scale, Quaternion rotation, params ushort[] materials)
    {
        Transform transform = new GameObject().transform;
        transform.position = new Vector3(0, 0, 10);
        transform.rotation = rotation;
        transform.localScale = scale;
        LevelMesh.Create(Cube(), transform, out LevelMesh mesh, materials).OrThrow();
        using (mesh)
        using (HitScene scene = Given.Scene())
        {
            mesh.FaceCount(out uint faces).OrThrow();
            Check.Equal(12u, faces);
            scene.AddMesh(mesh, out ColliderHandle handle).OrThrow();
            Cast cast = Given.Ray(new Vec3(0.1, 0.2, 0), new Vec3(0.1, 0.2, 20));
            cast.ThroughMeshes = true;
            scene.Cast(cast, out Contact contact).OrThrow();
            return contact;
        }
    }

    public static void TheInsideIsSolidWhetherMirroredOrNot()
    {
        foreach (var scale in new[] { new Vector3(1, 1, 4), new Vector3(-1, 1, 4), new Vector3(1, 1, -4), new Vector3(-1, -1, 4) })
        {
            Contact contact = FirstContact(scale, Quaternion.identity);
            Check.Near(8, 20 * contact.Entry);
            Check.Near(12, 20 * contact.Exit);
        }
        Check.Near(13, 20 * FirstContact(new Vector3(6, 1, 1), Quaternion.LookRotation(Vector3.right)).Exit);
    }

    public static void SubMeshesAreMaterials()
    {
        Quaternion turned = Quaternion.LookRotation(Vector3.right);
        Check.Equal(0u, FirstContact(Vector3.one, Quaternion.identity).Material);
        Check.Equal(2u, FirstContact(Vector3.one, turned).Material);
        Check.Equal(7u, FirstContact(Vector3.one, Quaternion.identity, 7, 8, 9).Material);
        Check.Equal(9u, FirstContact(Vector3.one, turned, 7, 8, 9).Material);
        Check.Equal(5u, FirstContact(Vector3.one, turned, 5).Material);
        Check.Throws<ArgumentException>(() => FirstContact(Vector3.one, turned, 7, 8), "3 sub-meshes");
    }

    public static void AMeshThatCannotBeUsedIsNamed()
    {
        Transform transform = new GameObject().transform;
        Mesh cube = Cube();
        Check.Equal(Status.WrongDimensions, LevelMesh.Create(cube, transform, out LevelMesh flat,
            options: new MeshOptions { Flat = true }));
        cube.UploadMeshData(true);
        Check.Throws<ArgumentException>(() => LevelMesh.Create(cube, transform, out LevelMesh mesh),
            "'Crate' is not readable. Turn on Read/Write");
        Check.Throws<ArgumentNullException>(() => LevelMesh.Create(null, transform, out LevelMesh mesh), "mesh");
    }
}
