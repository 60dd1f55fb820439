using System.Threading.Tasks;

namespace Unity.Jobs
{
    public interface IJobParallelFor
    {
        void Execute(int index);
    }

    public struct JobHandle
    {
        internal Task Work;
        public void Complete() { Work.Wait(); }
    }

    public static class IJobParallelForExtensions
    {
        public static JobHandle Schedule<T>(this T job, int arrayLength, int innerloopBatchCount) where T : struct, IJobParallelFor
        {
            return new JobHandle { Work = Task.Run(() => Parallel.For(0, arrayLength, index => job.Execute(index))) };
        }
    }
}
