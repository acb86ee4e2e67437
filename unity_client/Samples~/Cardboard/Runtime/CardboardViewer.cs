using Google.XR.Cardboard;
using UnityEngine;

namespace VRBridge.Samples
{
    /// <summary>
    /// Keeps the phone awake and answers the viewer's buttons. Its trigger says "I face the camera now" and,
    /// let go after three seconds, "this is the middle of my clear floor".
    /// </summary>
    [AddComponentMenu("VR Bridge/Cardboard Viewer")]
    public sealed class CardboardViewer : MonoBehaviour
    {
        public ViewRig view;
        public SafeFloor floor;

        void Start()
        {
            enabled = !Application.isEditor; // the plugin's native library is only in a phone build
            Screen.sleepTimeout = SleepTimeout.NeverSleep;
            Application.targetFrameRate = 60; // a phone's own default is 30
            if (enabled && !Api.HasDeviceParams()) Api.ScanDeviceParams();
        }

        void Update()
        {
            Api.UpdateScreenParams();
            if (Api.HasNewDeviceParams()) Api.ReloadDeviceParams();
            if (Api.IsTriggerHeldPressed && floor != null) floor.Mark(); // it must be asked in every frame
            if (Api.IsTriggerPressed) view.Recentre();
            else if (Api.IsGearButtonPressed) Api.ScanDeviceParams();
            else if (Api.IsCloseButtonPressed) Application.Quit();
        }
    }
}
