// The part of the Cardboard XR Plugin's API that the sample calls.
namespace Google.XR.Cardboard
{
    public static class Api
    {
        public static bool IsCloseButtonPressed => false;
        public static bool IsGearButtonPressed => false;
        public static bool IsTriggerPressed => false;
        public static bool IsTriggerHeldPressed { get; set; } // only the tests set it
        public static bool HasDeviceParams() => true;
        public static bool HasNewDeviceParams() => false;
        public static void ScanDeviceParams() { }
        public static void ReloadDeviceParams() { }
        public static void UpdateScreenParams() { }
    }
}
