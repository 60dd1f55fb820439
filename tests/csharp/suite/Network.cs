using Deadeye.Gameplay;

[Tests]
static class Network
{
    public static void ShotsArePredictedRuledOnAndConfirmed()
    {
        using (var match = new Match())
        {
            for (int i = 0; i < 50; i++)
            {
                match.Tick();
                match.Fire();
                match.SendClaims();
                match.SendNotices();
            }
            Check.Equal(0, match.Refusals);
            Check.Equal(50, match.RuledHits);
            foreach (var kind in new[] { ShotUpdateKind.HitPredicted, ShotUpdateKind.ShotConfirmed, ShotUpdateKind.HitConfirmed })
            {
                Check.Equal(50, match.Updates[(int)kind], kind.ToString());
            }
            match.Tracker.Delayed(Given.TargetId, out View view).OrThrow();
            Check.Near(new Vec3(10, 0, 0), view.Position);
        }
    }

    public static void AShotThatIsTooSoonIsWithdrawn()
    {
        using (var match = new Match())
        {
            match.Fire();
            match.Fire();
            match.SendClaims();
            match.SendNotices();
            Check.Equal(1, match.Refusals);
            Check.Equal(1, match.Updates[(int)ShotUpdateKind.ShotWithdrawn]);
            Check.Equal(1, match.Updates[(int)ShotUpdateKind.HitWithdrawn]);
        }
    }
}
