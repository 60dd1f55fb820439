namespace Unity.Mathematics
{
    public struct float2
    {
        public float x, y;
        public float2(float x, float y) { this.x = x; this.y = y; }
    }

    public struct float3
    {
        public float x, y, z;
        public float3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct double2
    {
        public double x, y;
        public double2(double x, double y) { this.x = x; this.y = y; }
    }

    public struct double3
    {
        public double x, y, z;
        public double3(double x, double y, double z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct float4
    {
        public float x, y, z, w;
    }

    public struct quaternion
    {
        public float4 value;
        public quaternion(float x, float y, float z, float w) { value = new float4 { x = x, y = y, z = z, w = w }; }
    }
}
