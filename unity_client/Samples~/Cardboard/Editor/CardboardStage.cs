using UnityEditor;

namespace VRBridge.Samples
{
    static class CardboardStage
    {
        [MenuItem("Tools/VR Bridge/Build Cardboard Stage")]
        static void Build()
        {
#if VRBRIDGE_CARDBOARD
            PlayerSettings.defaultInterfaceOrientation = UIOrientation.LandscapeLeft;
            VRBridge.Editor.StageBuilder.Build("Cardboard Stage", headset: true, stage =>
            {
                var viewer = stage.AddComponent<CardboardViewer>();
                viewer.view = stage.GetComponentInChildren<ViewRig>();
                viewer.floor = VRBridge.Editor.StageBuilder.AddSafeFloor(stage);
                viewer.floor.prompt = "Stand in the middle of your clear floor,\nand face the camera.\n"
                    + "Hold the button for 3 s and let go,\nor start to dance.";
            });
#else
            EditorUtility.DisplayDialog("VR Bridge",
                "First add the Cardboard XR Plugin, com.google.xr.cardboard, in the Package Manager.", "OK");
#endif
        }
    }
}
